package dev.nyala.internal.definition;

import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Ranges in Impala's SQL. */
public final class RangeText {
  private RangeText() {}

  /** As in {@code 0 <= VALUES < 10}, {@code VALUE = 'a'} or {@code UNBOUNDED}, without the hash. */
  public static String sql(TableDefinition table, Range range) {
    RangeSpec spec = new Partitioning(table).toSpec(range);
    String lower = tuple(table, spec.lower());
    String upper = tuple(table, spec.upper());
    if (lower.isEmpty()) {
      return upper.isEmpty() ? "UNBOUNDED" : "VALUES < " + upper;
    }
    if (upper.isEmpty()) {
      return lower + " <= VALUES";
    }
    boolean isOneValue = new RangeKeys(table.rangeColumns()).isOneValue(range);
    return isOneValue ? "VALUE = " + lower : lower + " <= VALUES < " + upper;
  }

  private static String tuple(TableDefinition table, RangeBound bound) {
    List<Column> columns = table.rangeColumns();
    String values =
        IntStream.range(0, bound.values().size())
            .mapToObj(i -> Values.literal(columns.get(i).type(), bound.values().get(i)))
            .collect(Collectors.joining(", "));
    return columns.size() > 1 && !values.isEmpty() ? "(" + values + ")" : values;
  }
}
