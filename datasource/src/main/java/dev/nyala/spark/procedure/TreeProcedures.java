package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.spark.sql.Result;
import dev.nyala.spark.sql.Target;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.DataTypes;

/** The procedures that move ranges between a table and a Hive-style directory tree. */
final class TreeProcedures {
  private static final Parameter PATH = Parameter.required("path", DataTypes.StringType);
  private static final Parameter PARTITION_BY =
      Parameter.optional("partition_by", DataTypes.StringType);

  static final List<Procedure> ALL =
      List.of(
          Procedure.of(
              "import_tree",
              "Writes the files of a col=value directory tree into a table, in one commit",
              TreeProcedures::importTree,
              Parameter.TABLE,
              PATH,
              Parameter.optional("format", DataTypes.StringType),
              Parameter.optional("operation", DataTypes.StringType)),
          Procedure.of(
              "export_ranges",
              "Writes ranges as a directory tree of plain Parquet files",
              TreeProcedures::exportRanges,
              Parameter.TABLE,
              PATH,
              Parameter.optional("since", null),
              Parameter.optional("before", null),
              PARTITION_BY),
          Procedure.of(
              "drop_ranges",
              "Drops the ranges that end at or before a bound, after exporting them if asked",
              TreeProcedures::dropRanges,
              Parameter.TABLE,
              Parameter.required("before", null),
              Parameter.optional("export_to", DataTypes.StringType),
              PARTITION_BY));

  private TreeProcedures() {}

  private static Result importTree(Call call) {
    Target target = call.target();
    StoredTable table = target.open();
    String format =
        call.optional("format", String.class).orElse("parquet").strip().toLowerCase(Locale.ROOT);
    TreeImport tree =
        new TreeImport(
            call.spark(), table.latest().definition(), call.required("path", String.class), format);
    Dataset<Row> rows = table.explained(tree::rows);
    try {
      rows.writeTo(target.sql(List.of(rows.columns())))
          .option("operation", call.optional("operation", String.class).orElse("insert"))
          .append();
    } catch (NoSuchTableException e) {
      throw new InvalidInputException(
          "Table '%s' was dropped during the import.".formatted(table.name()), e);
    }
    return Result.versionAndRows(table.latest());
  }

  private static Result exportRanges(Call call) {
    RangeWindow window = window(call);
    export(call, window, call.required("path", String.class), false);
    return window.report();
  }

  private static Result dropRanges(Call call) {
    call.required("before", Object.class);
    RangeWindow window = window(call);
    Target target = call.target();
    StoredTable table = target.open();
    call.optional("export_to", String.class)
        .ifPresentOrElse(uri -> export(call, window, uri, true), () -> table.alter(window.drops()));
    target.refreshCaches();
    return window.report();
  }

  private static RangeWindow window(Call call) {
    StoredTable table = call.target().open();
    return table.explained(
        () -> RangeWindow.between(table.latest(), bound(call, "since"), bound(call, "before")));
  }

  /** One value, or a tuple of them. */
  private static List<Object> bound(Call call, String name) {
    Object bound = call.optional(name, Object.class).orElse(List.of());
    List<?> values = bound instanceof List<?> tuple ? tuple : List.of(bound);
    if (values.stream().anyMatch(Objects::isNull)) {
      throw new InvalidInputException(
          "The bound '%s' holds a NULL, which no key does. Leave it out.".formatted(name));
    }
    return List.copyOf(values);
  }

  private static void export(Call call, RangeWindow window, String uri, boolean drop) {
    try {
      TreeExport export = new TreeExport(call.spark(), call.target(), window, uri);
      Optional<List<String>> levels =
          call.optional(PARTITION_BY.name(), String.class).map(TableProperties::names);
      if (drop) {
        export.move(levels);
      } else {
        export.copy(levels);
      }
    } catch (IOException e) {
      throw new NyalaException(
          "The export to %s failed: %s. Check the path and its permissions, then call %s again."
              .formatted(uri, e.getMessage(), call.procedure()),
          e);
    }
  }
}
