package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A table's definition and ranges. Messages of its checks leave the table's name to the caller. */
public record TableShape(TableDefinition definition, Layout layout) implements Serializable {
  /** Checks a spec and resolves its names. */
  public static TableShape create(TableSpec spec, long firstRangeId) {
    Map<String, String> properties = TableProperties.canonical(spec.properties());
    Schema schema = schemaOf(spec, Setting.TIME_ZONE.in(properties).orElse(ZoneOffset.UTC));
    TableDefinition definition =
        DefinitionRules.checked(
            new TableDefinition(
                schema,
                schema.columns().stream().mapToInt(Column::id).max().orElseThrow() + 1,
                Partitioning.levels(schema, spec.hash()),
                Partitioning.keyColumnIds(schema, spec.rangeColumns(), "range"),
                spec.comment(),
                spec.owner(),
                properties));
    List<RangeSpec> ranges = spec.ranges();
    if (ranges == null) {
      ranges = definition.autoRanges().isPresent() ? List.of() : List.of(RangeSpec.ALL);
    }
    return new TableShape(definition, Layout.EMPTY.withNextRangeId(firstRangeId))
        .alter(
            ranges.stream()
                .<Alteration>map(range -> new Alteration.AddRange(range, false))
                .toList());
  }

  public Schema schema() {
    return definition.schema();
  }

  /** Applies the steps in order. */
  public TableShape alter(List<Alteration> alterations) {
    Alterer alterer = new Alterer(this);
    alterations.forEach(alterer::apply);
    return alterer.result();
  }

  /** A spec that creates the same table, with the same column ids. */
  public TableSpec toSpec() {
    Partitioning partitioning = new Partitioning(definition);
    return new TableSpec(
        schema().columns(),
        schema().keyColumns().stream().map(Column::name).toList(),
        schema().autoIncrementing(),
        definition.hash().stream().map(level -> level.toSpec(schema())).toList(),
        definition.rangeColumns().stream().map(Column::name).toList(),
        layout.entries().stream().map(entry -> partitioning.toSpec(entry.range())).toList(),
        definition.comment(),
        definition.owner(),
        definition.properties());
  }

  private static Schema schemaOf(TableSpec spec, ZoneId zone) {
    if (spec.primaryKey().isEmpty()) {
      throw new InvalidInputException(
          "It has no primary key. Name the key's columns, as in primary_key = 'host,ts'"
              + " or, with spark.sql.extensions=dev.nyala.spark.NyalaExtensions, PRIMARY KEY (host, ts).");
    }
    DefinitionRules.checkNames(spec.primaryKey(), "key column");
    List<Column> columns = new ArrayList<>(spec.columns());
    List<String> key = new ArrayList<>(spec.primaryKey());
    Schema given = new Schema(columns, List.of(), false);
    if (spec.nonUniqueKey()) {
      key.removeIf(Schema.AUTO_INCREMENTING_ID::equalsIgnoreCase);
      if (given.find(Schema.AUTO_INCREMENTING_ID).isEmpty()) {
        int afterKey =
            key.stream().mapToInt(name -> columns.indexOf(given.column(name)) + 1).max().orElse(0);
        columns.add(afterKey, Column.of(Schema.AUTO_INCREMENTING_ID, ColumnType.Scalar.BIGINT));
      } else if (given.column(Schema.AUTO_INCREMENTING_ID).type() != ColumnType.Scalar.BIGINT) {
        throw new InvalidInputException(
            "The column %s must be BIGINT. Leave it out, and it is added."
                .formatted(Schema.AUTO_INCREMENTING_ID));
      }
      key.add(Schema.AUTO_INCREMENTING_ID);
    }
    boolean keepsIds =
        columns.stream().map(Column::id).filter(id -> id >= 0).distinct().count() == columns.size();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Object value = DefinitionRules.defaultOf(column, column.defaultValue(), zone);
      columns.set(
          i,
          column
              .withId(keepsIds ? column.id() : i)
              .withNullable(
                  column.nullable() && key.stream().noneMatch(column.name()::equalsIgnoreCase))
              .withDefault(value)
              .withInitialDefault(
                  keepsIds
                      ? DefinitionRules.defaultOf(column, column.initialDefault(), zone)
                      : value));
    }
    Schema keyless = new Schema(columns, List.of(), false);
    return new Schema(
        columns, key.stream().map(name -> keyless.column(name).id()).toList(), spec.nonUniqueKey());
  }
}
