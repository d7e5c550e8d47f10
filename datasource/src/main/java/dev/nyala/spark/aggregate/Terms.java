package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.Predicates;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.Literal;

/**
 * Translates Spark's expressions into terms, and lists the columns that they read. Spark offers
 * arithmetic only in ANSI mode, where overflow is an error. Whatever would round is left to Spark.
 */
final class Terms {
  private static final int MIN_ADJUSTED_SCALE = 6;
  private static final int LONG_DIGITS = 18;

  private final Schema schema;
  private final List<Column> columns = new ArrayList<>();

  Terms(Schema schema) {
    this.schema = schema;
  }

  /** The columns of the batches that the terms so far are computed from. */
  List<Column> columns() {
    return List.copyOf(columns);
  }

  Optional<Term> of(Expression expression) {
    if (expression instanceof Literal<?> literal) {
      return constant(literal);
    } else if (expression instanceof Cast cast) {
      return of(cast.expression())
          .flatMap(term -> SparkTypes.flat(cast.dataType()).flatMap(type -> cast(term, type)));
    } else if (expression instanceof GeneralScalarExpression call && call.children().length == 2) {
      return operator(call.name())
          .flatMap(
              operator ->
                  of(call.children()[0])
                      .flatMap(
                          left ->
                              of(call.children()[1])
                                  .flatMap(right -> arithmetic(operator, left, right))));
    }
    return input(expression).map(Term.class::cast);
  }

  Optional<Term.Input> input(Expression expression) {
    return Predicates.columnOf(expression, schema)
        .filter(column -> !column.type().isNested())
        .map(this::input);
  }

  private Term.Input input(Column column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return new Term.Input(columns.indexOf(column), column.type());
  }

  private static Optional<Term.Operator> operator(String name) {
    return switch (name) {
      case "+" -> Optional.of(Term.Operator.ADD);
      case "-" -> Optional.of(Term.Operator.SUBTRACT);
      case "*" -> Optional.of(Term.Operator.MULTIPLY);
      default -> Optional.empty();
    };
  }

  private static Optional<Term> constant(Literal<?> literal) {
    return SparkTypes.flat(literal.dataType())
        .filter(type -> type instanceof ColumnType.Decimal || !Vector.isBytes(type))
        .flatMap(
            type ->
                Optional.ofNullable(SparkValues.fromSpark(type, literal.value()))
                    .filter(
                        value ->
                            !(value instanceof BigDecimal decimal
                                && decimal.precision() > LONG_DIGITS))
                    .map(value -> new Term.Constant(Values.toLong(value), type)));
  }

  private static Optional<Term> cast(Term term, ColumnType type) {
    ColumnType from = term.type();
    if ((Numbers.isInteger(from) || Numbers.isFloating(from)) && from.widensTo(type)) {
      return Optional.of(new Term.Widened(term, type));
    } else if (Numbers.isInteger(from) && type == ColumnType.Scalar.DOUBLE) {
      return Optional.of(new Term.ToDouble(term));
    } else if (type instanceof ColumnType.Decimal to
        && (Numbers.isInteger(from) || from instanceof ColumnType.Decimal)) {
      return wholeDigits(Numbers.asDecimal(from)) <= wholeDigits(to)
          ? rescaled(term, to)
          : Optional.empty();
    }
    return Optional.empty();
  }

  private static Optional<Term> rescaled(Term term, ColumnType.Decimal to) {
    int digits = to.scale() - Numbers.asDecimal(term.type()).scale();
    if (digits < 0 || digits > LONG_DIGITS) {
      return Optional.empty();
    } else if (digits == 0) {
      return Optional.of(new Term.Widened(term, to));
    }
    Term factor =
        new Term.Constant(BigInteger.TEN.pow(digits).longValueExact(), ColumnType.Scalar.BIGINT);
    return Optional.of(new Term.Arithmetic(Term.Operator.MULTIPLY, term, factor, to));
  }

  private static Optional<Term> arithmetic(Term.Operator operator, Term left, Term right) {
    if (left.type() instanceof ColumnType.Decimal a
        && right.type() instanceof ColumnType.Decimal b) {
      if (operator == Term.Operator.MULTIPLY) {
        return unrounded(a.precision() + b.precision() + 1, a.scale() + b.scale())
            .map(type -> new Term.Arithmetic(operator, left, right, type));
      }
      int scale = Math.max(a.scale(), b.scale());
      int whole = Math.max(wholeDigits(a), wholeDigits(b));
      // Aligning the operands' scales must not itself overflow.
      return unrounded(whole + scale + 1, scale)
          .filter(type -> whole + scale <= Numbers.MAX_DIGITS)
          .flatMap(
              type ->
                  rescaled(left, type)
                      .flatMap(
                          x ->
                              rescaled(right, type)
                                  .map(y -> new Term.Arithmetic(operator, x, y, type))));
    }
    ColumnType type = left.type();
    return type.equals(right.type())
            && (Numbers.isInteger(type) || type == ColumnType.Scalar.DOUBLE)
        ? Optional.of(new Term.Arithmetic(operator, left, right, type))
        : Optional.empty();
  }

  /** Spark's type for a result of that many digits, unless Spark may give up some of its scale. */
  private static Optional<ColumnType.Decimal> unrounded(int precision, int scale) {
    return precision <= Numbers.MAX_DIGITS || scale <= MIN_ADJUSTED_SCALE
        ? Optional.of(new ColumnType.Decimal(Math.min(precision, Numbers.MAX_DIGITS), scale))
        : Optional.empty();
  }

  private static int wholeDigits(ColumnType.Decimal type) {
    return type.precision() - type.scale();
  }
}
