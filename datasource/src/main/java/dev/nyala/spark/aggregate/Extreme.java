package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.jspecify.annotations.Nullable;

/** The lowest or highest value, in Spark's order. */
abstract sealed class Extreme extends Accumulator {
  /** 1 for the highest, -1 for the lowest. */
  final int direction;

  private Extreme(int direction) {
    this.direction = direction;
  }

  static Extreme of(Term term, boolean highest) {
    int direction = highest ? 1 : -1;
    return term instanceof Term.Input input
            && Vector.isBytes(input.type())
            && !(input.type() instanceof ColumnType.Decimal)
        ? new OfBytes(input, direction)
        : new OfNumbers(term, direction);
  }

  private static final class OfNumbers extends Extreme {
    private final Term term;
    private final boolean floating;
    private long[] best = new long[0];
    private boolean[] present = new boolean[0];

    /** The best among the batches that needed more than 64 bits. */
    private @Nullable BigInteger[] bestWide = new BigInteger[0];

    OfNumbers(Term term, int direction) {
      super(direction);
      this.term = term;
      this.floating = Numbers.isFloating(term.type());
    }

    @Override
    void reserve(int groups) {
      best = Arrays.copyOf(best, groups);
      present = Arrays.copyOf(present, groups);
      bestWide = Arrays.copyOf(bestWide, groups);
    }

    @Override
    void add(Evaluator batch, Runs runs) {
      long[] values = batch.longs(term);
      for (int run = 0; run < runs.count; run++) {
        int group = runs.groups[run];
        for (int i = runs.starts[run]; i < runs.starts[run + 1]; i++) {
          int row = runs.rows[i];
          if (values == null) {
            offerWide(group, batch.exact(term, row));
          } else if (!present[group] || direction * compare(values[row], best[group]) > 0) {
            best[group] = values[row];
            present[group] = true;
          }
        }
      }
    }

    private int compare(long a, long b) {
      return floating
          ? SQLOrderingUtil.compareDoubles(Double.longBitsToDouble(a), Double.longBitsToDouble(b))
          : Long.compare(a, b);
    }

    private void offerWide(int group, BigInteger value) {
      BigInteger before = bestWide[group];
      if (before == null || direction * value.compareTo(before) > 0) {
        bestWide[group] = value;
      }
    }

    @Override
    boolean emit(int group, Vector into) {
      if (present[group] && (bestWide[group] != null || into instanceof BytesVector)) {
        offerWide(group, BigInteger.valueOf(best[group]));
      }
      BigInteger wide = bestWide[group];
      if (wide != null) {
        Numbers.append(into, wide);
      } else if (present[group]) {
        ((LongVector) into).add(best[group]);
      } else {
        into.appendNull();
      }
      return false;
    }
  }

  private static final class OfBytes extends Extreme {
    private final Term.Input input;
    private @Nullable Bytes[] best = new Bytes[0];

    OfBytes(Term.Input input, int direction) {
      super(direction);
      this.input = input;
    }

    @Override
    void reserve(int groups) {
      best = Arrays.copyOf(best, groups);
    }

    @Override
    void add(Evaluator batch, Runs runs) {
      BytesVector values = (BytesVector) batch.vector(input);
      for (int run = 0; run < runs.count; run++) {
        int group = runs.groups[run];
        for (int i = runs.starts[run]; i < runs.starts[run + 1]; i++) {
          int row = runs.rows[i];
          Bytes before = best[group];
          if (before == null
              || direction
                      * Integer.signum(
                          before.compareTo(values.data(), values.start(row), values.length(row)))
                  < 0) {
            best[group] = values.get(row);
          }
        }
      }
    }

    @Override
    boolean emit(int group, Vector into) {
      Values.append(into, ColumnType.Scalar.BINARY, best[group]);
      return false;
    }
  }
}
