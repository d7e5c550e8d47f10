package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.RangeJson;
import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.RangeSpec;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.sql.Result;
import dev.nyala.spark.sql.Target;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataTypes;

/** The procedures that change a table's ranges. */
final class RangeProcedures {
  private static final Parameter RANGE = Parameter.required("range", DataTypes.StringType);

  /** Presto's procedures take the namespace apart. */
  private static final List<List<Parameter>> TABLE_AND_RANGE =
      List.of(
          List.of(Parameter.TABLE, RANGE),
          List.of(Parameter.required("schema", DataTypes.StringType), Parameter.TABLE, RANGE));

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "add_range_partition",
              "Adds a range, given as JSON",
              TABLE_AND_RANGE,
              call -> alter(call, range -> new Alteration.AddRange(range, false))),
          new Procedure(
              "drop_range_partition",
              "Drops a range, given as JSON, and its rows",
              TABLE_AND_RANGE,
              call -> alter(call, range -> new Alteration.DropRange(range, false))),
          Procedure.of(
              "balance_ranges",
              "Moves the range bounds so that each tablet holds about the same number of rows",
              RangeProcedures::balance,
              Parameter.TABLE,
              Parameter.optional("target_rows", DataTypes.LongType)));

  private RangeProcedures() {}

  private static Result balance(Call call) {
    Target target = call.target();
    long rows =
        call.optional("target_rows", Long.class)
            .or(
                () ->
                    Setting.RANGE_TARGET_ROWS
                        .in(target.open().latest().definition().properties())
                        .map(Integer::longValue))
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "Table '%s' has no range_target_rows, so balance_ranges needs the argument target_rows."
                            .formatted(target.name())));
    Snapshot balanced =
        target.change(table -> Repartition.balance(table, rows, new SparkTaskRunner(call.spark())));
    return new RangeWindow(balanced, List.copyOf(balanced.layout().entries())).report();
  }

  private static Result alter(Call call, Function<RangeSpec, Alteration> step) {
    Snapshot altered =
        call.target().change(table -> table.alter(ranges(call, table).stream().map(step).toList()));
    return new Result().numbers("version").row(altered.version());
  }

  private static List<RangeSpec> ranges(Call call, StoredTable table) {
    TableDefinition definition = table.latest().definition();
    String json = call.required(RANGE.name(), String.class);
    List<RangeSpec> ranges =
        table.explained(
            () -> RangeJson.parseJson(json, definition.rangeColumns(), definition.timeZone()));
    if (ranges.isEmpty()) {
      throw new InvalidInputException(
          "'%s' names no range. Write one as {\"lower\": 0, \"upper\": 100}.".formatted(json));
    }
    return ranges;
  }
}
