package dev.nyala.spark.sql;

import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.BoundContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.EveryContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ExpressionContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.HashLevelContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.RangeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.RangePartitionContext;
import java.time.ZoneId;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the partitioning clauses of a statement. */
record PartitionClauses(Constants constants) {
  static PartitionClauses inZone(ZoneId zone) {
    return new PartitionClauses(Constants.inZone(zone));
  }

  List<HashSpec> hash(List<HashLevelContext> levels) {
    return levels.stream()
        .map(
            level ->
                new HashSpec(
                    SqlText.names(level.identifierList()),
                    integer(level.buckets),
                    seed(level.seed)))
        .toList();
  }

  private static int integer(Token number) {
    try {
      return Integer.parseInt(number.getText());
    } catch (NumberFormatException e) {
      throw SqlText.error(number, "Expected a whole number up to %d.".formatted(Integer.MAX_VALUE));
    }
  }

  /** Kudu's seeds are unsigned. */
  private static int seed(@Nullable Token number) {
    if (number == null) {
      return 0;
    }
    try {
      return Integer.parseUnsignedInt(number.getText());
    } catch (NumberFormatException e) {
      throw SqlText.error(
          number, "Expected a whole number up to %s.".formatted(Integer.toUnsignedString(-1)));
    }
  }

  RangeSpec partition(RangePartitionContext partition) {
    return range(partition.range()).withHash(hash(partition.hashLevel()));
  }

  RangeSpec range(RangeContext range) {
    if (range.only != null) {
      return RangeSpec.value(values(range.only).toArray());
    }
    return RangeSpec.of(
        bound(range.lower, range.lowerOperator), bound(range.upper, range.upperOperator));
  }

  private RangeBound bound(@Nullable BoundContext bound, Token operator) {
    return bound == null
        ? RangeBound.UNBOUNDED
        : new RangeBound(values(bound), operator.getText().endsWith("="));
  }

  List<Object> values(BoundContext bound) {
    return bound.expression().stream().map(this::value).toList();
  }

  Object value(ExpressionContext expression) {
    Object value = constants.value(expression);
    if (value == null) {
      throw SqlText.error(
          expression.start, "A range bound cannot be NULL. Leave the bound out for an open end.");
    }
    return value;
  }

  /** The value of the property {@code range_every}. */
  String every(EveryContext every) {
    String step = every.step == null ? "VALUE" : every.step.getText().replaceAll("['\"]", "");
    String rule =
        every.unit == null ? step : "INTERVAL %s %s".formatted(step, SqlText.name(every.unit));
    return every.expression() == null ? rule : rule + " START " + value(every.expression());
  }
}
