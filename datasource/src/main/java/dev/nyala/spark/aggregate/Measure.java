package dev.nyala.spark.aggregate;

import dev.nyala.schema.ColumnType;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;

/** One aggregate function of a term. */
record Measure(Kind kind, Term term) implements Serializable {
  enum Kind {
    COUNT,
    SUM,
    MIN,
    MAX
  }

  /** The measure that computes Spark's function exactly, if there is one. */
  static Optional<Measure> of(AggregateFunc function, Terms terms) {
    if (function instanceof CountStar) {
      return Optional.of(new Measure(Kind.COUNT, new Term.Constant(1, ColumnType.Scalar.INT)));
    } else if (function instanceof Count count && !count.isDistinct()) {
      return terms.of(count.column()).map(term -> new Measure(Kind.COUNT, term));
    } else if (function instanceof Sum sum && !sum.isDistinct()) {
      return terms
          .of(sum.column())
          .filter(term -> holdsPartialSums(term.type()))
          .map(term -> new Measure(Kind.SUM, term));
    } else if (function instanceof Min min) {
      return terms.of(min.column()).map(term -> new Measure(Kind.MIN, term));
    } else if (function instanceof Max max) {
      return terms.of(max.column()).map(term -> new Measure(Kind.MAX, term));
    }
    return Optional.empty();
  }

  /** A FLOAT would lose digits, and a smaller integer would take as many rows as it saves. */
  private static boolean holdsPartialSums(ColumnType type) {
    return type instanceof ColumnType.Decimal
        || type == ColumnType.Scalar.INT
        || type == ColumnType.Scalar.BIGINT
        || type == ColumnType.Scalar.DOUBLE;
  }

  ColumnType type() {
    return kind == Kind.COUNT ? ColumnType.Scalar.BIGINT : term.type();
  }

  Accumulator newAccumulator() {
    return switch (kind) {
      case COUNT -> new Accumulator.Counter(term);
      case SUM ->
          Numbers.isFloating(term.type()) ? new Accumulator.DoubleSum(term) : new ExactSum(term);
      case MIN, MAX -> Extreme.of(term, kind == Kind.MAX);
    };
  }
}
