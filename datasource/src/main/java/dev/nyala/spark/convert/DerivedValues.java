package dev.nyala.spark.convert;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Cast;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Extract;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;

/**
 * Sees through casts and date functions: from a test of {@code year(ts)} to one of {@code ts}. The
 * filters may pass too much, so Spark checks the rows again.
 */
final class DerivedValues {
  /** Well inside what a timestamp can hold. */
  private static final int MAX_YEAR = 200_000;

  private final Schema schema;
  private final List<ZoneId> zones;

  DerivedValues(Schema schema, List<ZoneId> zones) {
    this.schema = schema;
    this.zones = zones;
  }

  /** A filter that passes at least the rows for which the comparison holds. */
  Filter covering(Expression derived, Filter.Comparison comparison, Literal<?> literal) {
    if (derived instanceof Extract extract
        && extract.field().equals("YEAR")
        && literal.value() instanceof Integer year) {
      return year < -MAX_YEAR || year > MAX_YEAR
          ? Filter.ALL
          : days(
              extract.source(), comparison, LocalDate.of(year, 1, 1), LocalDate.of(year + 1, 1, 1));
    }
    if (literal.dataType().equals(DataTypes.DateType)
        && literal.value() instanceof Integer epochDay) {
      LocalDate day = LocalDate.ofEpochDay(epochDay);
      return Math.abs(day.getYear()) > MAX_YEAR
          ? Filter.ALL
          : days(derived, comparison, day, day.plusDays(1));
    }
    if (comparison == Filter.Comparison.EQUAL
        && derived instanceof Cast cast
        && cast.dataType().equals(DataTypes.StringType)) {
      return Predicates.columnOf(cast.expression(), schema)
          .map(column -> printedAs(column, literal.value().toString()))
          .orElse(Filter.ALL);
    }
    return Filter.ALL;
  }

  /** Compares a date with a period, which runs from its first day up to the day after its last. */
  private Filter days(
      Expression date, Filter.Comparison comparison, LocalDate first, LocalDate afterLast) {
    Expression source =
        date instanceof Cast cast && cast.dataType().equals(DataTypes.DateType)
            ? cast.expression()
            : date;
    Optional<Column> found = Predicates.columnOf(source, schema);
    if (found.isEmpty()) {
      return Filter.ALL;
    }
    Column column = found.get();
    return switch (comparison) {
      case LESS -> before(column, first);
      case LESS_OR_EQUAL -> before(column, afterLast);
      case EQUAL -> Filter.and(from(column, first), before(column, afterLast));
      case GREATER_OR_EQUAL -> from(column, first);
      case GREATER -> from(column, afterLast);
    };
  }

  private Filter from(Column column, LocalDate day) {
    List<Object> starts = startsOf(day, column.type());
    return starts.isEmpty() ? Filter.ALL : Filter.atLeast(column.name(), starts.get(0));
  }

  private Filter before(Column column, LocalDate day) {
    List<Object> starts = startsOf(day, column.type());
    return starts.isEmpty()
        ? Filter.ALL
        : Filter.less(column.name(), starts.get(starts.size() - 1));
  }

  /**
   * The values at which the day may begin, in order. It begins twice where clocks go back over
   * midnight.
   */
  private List<Object> startsOf(LocalDate day, ColumnType type) {
    if (type == ColumnType.Scalar.DATE) {
      return List.of(day);
    } else if (type == ColumnType.Scalar.TIMESTAMP_NTZ) {
      return List.of(day.atStartOfDay());
    } else if (type != ColumnType.Scalar.TIMESTAMP) {
      return List.of();
    }
    return zones.stream()
        .map(day::atStartOfDay)
        .flatMap(start -> Stream.of(start, start.withLaterOffsetAtOverlap()))
        .<Object>map(ZonedDateTime::toInstant)
        .sorted()
        .toList();
  }

  /** An integer or a date prints as text that parses back to it. */
  private static Filter printedAs(Column column, String text) {
    if (!column.type().widensTo(ColumnType.Scalar.BIGINT)
        && column.type() != ColumnType.Scalar.DATE) {
      return Filter.ALL;
    }
    try {
      return Filter.equal(column.name(), Values.coerce(column.type(), text));
    } catch (InvalidInputException unparsed) {
      return Filter.ALL;
    }
  }
}
