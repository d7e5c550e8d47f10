package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.WideDecimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * Computes terms for a batch, a column at a time in 64 bits, and each term once. Where that is not
 * enough, {@link #exact} computes a row at a time with no limit.
 */
final class Evaluator {
  private final Map<Term, long[]> buffers = new HashMap<>();
  private final Map<Term, long @Nullable []> computed = new HashMap<>();
  private final Map<ColumnType, BigInteger[]> limits = new HashMap<>();
  private Batch batch = new Batch(new Vector[0], 0);
  private Runs all = new Runs();
  private final Runs some = new Runs();

  void start(Batch next, Runs rows) {
    batch = next;
    all = rows;
    computed.clear();
  }

  Vector vector(Term.Input input) {
    return batch.vector(input.place());
  }

  /** The rows in which the term is not null, valid until the next call. */
  Runs nonNull(Term term) {
    Runs kept = all;
    for (int place : term.inputs().toArray()) {
      if (batch.vector(place).hasNulls()) {
        some.ofNonNull(kept, batch.vector(place));
        kept = some;
      }
    }
    return kept;
  }

  /** The term's values as a LongVector would hold them, or null if one of them may overflow. */
  long @Nullable [] longs(Term term) {
    if (!computed.containsKey(term)) {
      computed.put(term, compute(term));
    }
    return computed.get(term);
  }

  private long @Nullable [] compute(Term term) {
    if (term instanceof Term.Widened widened) {
      return longs(widened.narrow());
    } else if (term instanceof Term.Input input) {
      return vector(input) instanceof LongVector longs
          ? longs.values()
          : shortDecimals((BytesVector) vector(input), buffer(term));
    } else if (term instanceof Term.Constant constant) {
      long[] values = buffer(term);
      Arrays.fill(values, constant.value());
      return values;
    } else if (term instanceof Term.ToDouble toDouble) {
      return toDoubles(toDouble.integer(), buffer(term));
    }
    Term.Arithmetic arithmetic = (Term.Arithmetic) term;
    long[] left = longs(arithmetic.left());
    long[] right = longs(arithmetic.right());
    if (left == null || right == null) {
      return null;
    }
    long[] values = buffer(term);
    if (term.type() == ColumnType.Scalar.DOUBLE) {
      applyToDoubles(arithmetic.operator(), left, right, values, batch.size());
      return values;
    }
    return applyExactly(arithmetic.operator(), left, right, values, batch.size())
            && fit(values, term.type())
        ? values
        : null;
  }

  private long[] buffer(Term term) {
    return buffers.compute(
        term,
        (key, old) -> old == null || old.length < batch.size() ? new long[batch.size()] : old);
  }

  private long @Nullable [] shortDecimals(BytesVector wide, long[] values) {
    for (int row = 0; row < batch.size(); row++) {
      if (wide.isNull(row)) {
        values[row] = 0;
      } else if (WideDecimals.isShort(wide, row)) {
        values[row] = WideDecimals.low(wide, row);
      } else {
        return null;
      }
    }
    return values;
  }

  private long[] toDoubles(Term integer, long[] values) {
    long[] whole = longs(integer);
    for (int row = 0; row < batch.size(); row++) {
      values[row] =
          Double.doubleToRawLongBits(
              (double) (whole != null ? whole[row] : exactOrZero(integer, row)));
    }
    return values;
  }

  private long exactOrZero(Term integer, int row) {
    return integer.inputs().anyMatch(place -> batch.vector(place).isNull(row))
        ? 0
        : exact(integer, row).longValueExact();
  }

  private static void applyToDoubles(
      Term.Operator operator, long[] left, long[] right, long[] into, int count) {
    for (int i = 0; i < count; i++) {
      double a = Double.longBitsToDouble(left[i]);
      double b = Double.longBitsToDouble(right[i]);
      into[i] =
          Double.doubleToRawLongBits(
              operator == Term.Operator.MULTIPLY
                  ? a * b
                  : operator == Term.Operator.ADD ? a + b : a - b);
    }
  }

  private static boolean applyExactly(
      Term.Operator operator, long[] left, long[] right, long[] into, int count) {
    try {
      for (int i = 0; i < count; i++) {
        into[i] =
            operator == Term.Operator.MULTIPLY
                ? Math.multiplyExact(left[i], right[i])
                : operator == Term.Operator.ADD
                    ? Math.addExact(left[i], right[i])
                    : Math.subtractExact(left[i], right[i]);
      }
      return true;
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  /** A decimal's type is either wide enough for any result, or wider than 64 bits. */
  private boolean fit(long[] values, ColumnType type) {
    if (type instanceof ColumnType.Decimal || type == ColumnType.Scalar.BIGINT) {
      return true;
    }
    long max = Numbers.max(type).longValueExact();
    for (int row = 0; row < batch.size(); row++) {
      if (values[row] > max || values[row] < ~max) {
        return false;
      }
    }
    return true;
  }

  /**
   * The unscaled value of an exact term in a row where it is not null, or Spark's overflow error.
   */
  BigInteger exact(Term term, int row) {
    if (term instanceof Term.Widened widened) {
      return exact(widened.narrow(), row);
    } else if (term instanceof Term.Constant constant) {
      return BigInteger.valueOf(constant.value());
    } else if (term instanceof Term.Input input) {
      return vector(input) instanceof LongVector longs
          ? BigInteger.valueOf(longs.get(row))
          : WideDecimals.get((BytesVector) vector(input), row);
    }
    Term.Arithmetic arithmetic = (Term.Arithmetic) term;
    BigInteger left = exact(arithmetic.left(), row);
    BigInteger right = exact(arithmetic.right(), row);
    BigInteger result =
        switch (arithmetic.operator()) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
        };
    BigInteger[] range =
        limits.computeIfAbsent(
            term.type(), type -> new BigInteger[] {Numbers.min(type), Numbers.max(type)});
    if (result.compareTo(range[0]) < 0 || result.compareTo(range[1]) > 0) {
      throw overflow(result, term.type());
    }
    return result;
  }

  /**
   * Has Spark raise the error, so that it is of the class and condition that Spark's own would be.
   */
  private static RuntimeException overflow(BigInteger unscaled, ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      Decimal.apply(new BigDecimal(unscaled, decimal.scale()))
          .toPrecision(decimal.precision(), decimal.scale(), Decimal.ROUND_HALF_UP(), false, null);
    }
    return QueryExecutionErrors.arithmeticOverflowError(
        unscaled + " does not fit " + type, "", null);
  }
}
