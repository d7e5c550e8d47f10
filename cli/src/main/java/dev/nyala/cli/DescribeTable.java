package dev.nyala.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "describe",
    description = "Prints a table's columns, key, partitions and properties.")
final class DescribeTable extends TableAction {
  record Described(
      String table,
      List<DescribedColumn> columns,
      String owner,
      String comment,
      Map<String, String> properties) {}

  record DescribedColumn(
      String name,
      String type,
      boolean nullable,
      JsonNode defaultValue,
      boolean immutable,
      String comment) {
    static DescribedColumn of(Column column) {
      return new DescribedColumn(
          column.name(),
          column.type().toString(),
          column.nullable(),
          ValueJson.write(column.defaultValue()),
          column.immutable(),
          column.comment());
    }
  }

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = table.latest();
    TableDefinition definition = snapshot.definition();
    Schema schema = snapshot.schema();
    say("TABLE " + table.name());
    Grid columns = new Grid();
    schema
        .columns()
        .forEach(column -> columns.add("", column.name(), column.type(), traits(column)));
    columns.print(this::say);
    say(
        "%sPRIMARY KEY (%s)"
            .formatted(schema.autoIncrementing() ? "NON UNIQUE " : "", names(schema.keyColumns())));
    definition.hash().forEach(level -> say(hash(level, schema)));
    if (!definition.rangeColumns().isEmpty()) {
      say("RANGE (%s)".formatted(names(definition.rangeColumns())));
      snapshot
          .layout()
          .entries()
          .forEach(entry -> say("  PARTITION " + range(entry.range(), definition)));
    }
    Map<String, String> labels = new TreeMap<>(definition.properties());
    labels.putAll(Map.of("OWNER", definition.owner(), "COMMENT", definition.comment()));
    labels.entrySet().stream()
        .filter(label -> !label.getValue().isEmpty())
        .forEach(label -> say(label.getKey() + " = " + label.getValue()));
    result(
        new Described(
            table.name().toString(),
            schema.columns().stream().map(DescribedColumn::of).toList(),
            definition.owner(),
            definition.comment(),
            TableProperties.of(snapshot.shape().toSpec())));
    return true;
  }

  private static String traits(Column column) {
    return Stream.of(
            column.nullable() ? "" : "NOT NULL",
            column.defaultValue() == null
                ? ""
                : "DEFAULT " + Values.literal(column.type(), column.defaultValue()),
            column.immutable() ? "IMMUTABLE" : "",
            column.comment().isEmpty()
                ? ""
                : "COMMENT " + Values.literal(ColumnType.Scalar.STRING, column.comment()))
        .filter(trait -> !trait.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private static String range(Range range, TableDefinition definition) {
    List<HashLevel> own = range.hash().equals(definition.hash()) ? List.of() : range.hash();
    return RangeText.sql(definition, range)
        + own.stream()
            .map(level -> " " + hash(level, definition.schema()))
            .collect(Collectors.joining());
  }

  private static String hash(HashLevel level, Schema schema) {
    return "HASH (%s) PARTITIONS %d%s"
        .formatted(
            names(level.columns(schema)),
            level.buckets(),
            level.seed() == 0 ? "" : " SEED " + Integer.toUnsignedString(level.seed()));
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::name).collect(Collectors.joining(", "));
  }
}
