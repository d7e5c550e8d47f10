package dev.nyala.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "scan", description = "Prints rows in key order, as CSV with a header.")
final class ScanTable extends TableAction {
  @Option(
      names = {"--columns", "-columns"},
      paramLabel = "A,B",
      description = "Only these columns.")
  @Nullable String columnList;

  @Option(
      names = {"--predicates", "-predicates"},
      paramLabel = "JSON",
      description = Predicates.HELP)
  String predicates = "";

  @Option(
      names = {"--limit", "-limit"},
      paramLabel = "N",
      description = "At most this many rows.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = {"--versionAsOf", "-versionAsOf"},
      paramLabel = "N",
      description = "Read an earlier version.")
  @Nullable Long version;

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = version == null ? table.latest() : table.at(version);
    Schema schema = snapshot.schema();
    List<Column> columns =
        table.explained(
            () ->
                columnList == null
                    ? schema.columns()
                    : TableProperties.names(columnList).stream().map(schema::column).toList());
    Filter filter = table.explained(() -> Predicates.parse(predicates, snapshot.definition()));
    try (BatchReader rows = ScanPlan.of(table, snapshot, columns, filter).openInKeyOrder()) {
      if (!json) {
        out()
            .println(
                columns.stream()
                    .map(column -> quoted(column.name()))
                    .collect(Collectors.joining(",")));
      }
      print(rows, columns);
    }
    return true;
  }

  /** Stops early once nobody reads the output, as when it goes to {@code head}. */
  private void print(BatchReader rows, List<Column> columns) {
    long left = limit;
    while (left > 0 && !out().checkError()) {
      Batch batch = rows.next();
      if (batch == null) {
        return;
      }
      StringBuilder lines = new StringBuilder();
      for (int row = 0; row < batch.size() && left > 0; row++, left--) {
        lines.append(line(batch, row, columns)).append(System.lineSeparator());
      }
      out().print(lines);
    }
    out().flush();
  }

  private String line(Batch batch, int row, List<Column> columns) {
    ObjectNode values = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < columns.size(); i++) {
      values.set(
          columns.get(i).name(),
          ValueJson.write(Values.get(batch.vector(i), columns.get(i).type(), row)));
    }
    return json
        ? values.toString()
        : columns.stream()
            .map(column -> cell(values.path(column.name())))
            .collect(Collectors.joining(","));
  }

  /** A null is an empty cell, and empty text is two quotes. */
  private static String cell(JsonNode value) {
    return value.isNull()
        ? ""
        : quoted(value.isContainerNode() ? value.toString() : value.asText());
  }

  private static String quoted(String text) {
    boolean plain =
        !text.isEmpty()
            && text.chars().noneMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
