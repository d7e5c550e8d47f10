package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies alterations to a shape, one after another. */
final class Alterer {
  private TableDefinition table;
  private Layout layout;

  Alterer(TableShape shape) {
    table = shape.definition();
    layout = shape.layout();
  }

  TableShape result() {
    return new TableShape(DefinitionRules.checked(table), layout);
  }

  void apply(Alteration step) {
    if (step instanceof Alteration.AddColumn add) {
      addColumn(add.column());
    } else if (step instanceof Alteration.DropColumn drop) {
      Column column = outsideKey(drop.column(), "dropped");
      changeColumns(columns -> columns.remove(column));
    } else if (step instanceof Alteration.RenameColumn rename) {
      change(ownedByUser(rename.column()), column -> column.withName(rename.newName()));
    } else if (step instanceof Alteration.MoveColumn move) {
      move(table.schema().column(move.column()), move.after());
    } else if (step instanceof Alteration.WidenColumn widen) {
      widen(table.schema().column(widen.column()), widen.type());
    } else if (step instanceof Alteration.SetDefault set) {
      change(
          ownedByUser(set.column()),
          column ->
              column.withDefault(DefinitionRules.defaultOf(column, set.value(), table.timeZone())));
    } else if (step instanceof Alteration.AllowNulls allow) {
      change(outsideKey(allow.column(), "made nullable"), column -> column.withNullable(true));
    } else if (step instanceof Alteration.SetImmutable set) {
      change(table.schema().column(set.column()), column -> column.withImmutable(set.immutable()));
    } else if (step instanceof Alteration.SetColumnComment set) {
      change(table.schema().column(set.column()), column -> column.withComment(set.comment()));
    } else if (step instanceof Alteration.SetColumnAttribute set) {
      change(
          table.schema().column(set.column()),
          column -> column.withAttributes(with(column.attributes(), set.name(), set.value())));
    } else if (step instanceof Alteration.SetComment set) {
      table = table.withLabels(set.comment(), table.owner());
    } else if (step instanceof Alteration.SetOwner set) {
      table = table.withLabels(table.comment(), set.owner());
    } else if (step instanceof Alteration.SetProperty set) {
      setProperty(TableProperties.canonical(set.name()), set.value());
    } else if (step instanceof Alteration.AddRange add) {
      addRange(new Partitioning(table).range(add.range()), add.ifNotExists());
    } else {
      Alteration.DropRange drop = (Alteration.DropRange) step;
      dropRange(new Partitioning(table).range(drop.range()), drop.ifExists());
    }
  }

  private void addColumn(Column column) {
    Object value = DefinitionRules.defaultOf(column, column.defaultValue(), table.timeZone());
    if (value == null && !column.nullable()) {
      throw new InvalidInputException(
          "The new column '%s' is NOT NULL, but existing rows have no value for it. Give it a default, or allow nulls."
              .formatted(column.name()));
    }
    changeColumns(
        columns ->
            columns.add(
                column.withId(table.nextColumnId()).withDefault(value).withInitialDefault(value)));
    table = table.withNextColumnId(table.nextColumnId() + 1);
  }

  private void move(Column column, @Nullable String after) {
    Column before = after == null ? null : table.schema().column(after);
    if (!column.equals(before)) {
      changeColumns(
          columns -> {
            columns.remove(column);
            columns.add(columns.indexOf(before) + 1, column);
          });
    }
  }

  private void widen(Column column, ColumnType type) {
    if (!column.type().widensTo(type)) {
      throw new InvalidInputException(
          ("Column '%s' cannot change from %s to %s. A type can only widen: to a larger integer, FLOAT to DOUBLE, to more decimal"
                  + " digits before the point, or to longer text. Add a new column instead.")
              .formatted(column.name(), column.type(), type));
    }
    if (table.schema().isKey(column)
        && KeyPart.of(type).width() != KeyPart.of(column.type()).width()) {
      throw new InvalidInputException(
          "The key column '%s' cannot widen to %s, because that would move rows between tablets. Copy the rows to a new table."
              .formatted(column.name(), type));
    }
    Column wider = column.withType(type);
    change(
        column,
        narrow ->
            wider
                .withDefault(
                    DefinitionRules.defaultOf(wider, narrow.defaultValue(), ZoneOffset.UTC))
                .withInitialDefault(
                    DefinitionRules.defaultOf(wider, narrow.initialDefault(), ZoneOffset.UTC)));
  }

  private void setProperty(String name, @Nullable String value) {
    TableDefinition changed = table.withProperties(with(table.properties(), name, value));
    if (!changed.timeZone().normalized().equals(table.timeZone().normalized())) {
      throw new InvalidInputException(
          "%s is fixed when a table is created. Copy the rows to a new table to change it."
              .formatted(name));
    }
    table = changed;
  }

  private void addRange(Range range, boolean ifNotExists) {
    List<Layout.Entry> overlapping = layout.overlapping(range.lower(), range.upper());
    if (overlapping.isEmpty()) {
      layout = layout.with(range);
      Partitioning.checkTabletCount(layout.tabletCount());
    } else if (!overlapping.get(0).range().hasBoundsOf(range)) {
      throw new InvalidInputException(
          "The range %s overlaps the range %s. Choose bounds outside it, or drop or split that range first."
              .formatted(
                  RangeText.sql(table, range), RangeText.sql(table, overlapping.get(0).range())));
    } else if (!ifNotExists) {
      throw new InvalidInputException(
          "The range %s already exists. Use IF NOT EXISTS to allow that."
              .formatted(RangeText.sql(table, range)));
    }
  }

  private void dropRange(Range range, boolean ifExists) {
    Optional<Layout.Entry> found =
        layout.covering(range.lower()).filter(entry -> entry.range().hasBoundsOf(range));
    if (found.isPresent()) {
      layout = layout.without(found.get().id());
    } else if (!ifExists) {
      throw new InvalidInputException(
          "There is no range %s to drop. Give the exact bounds of one that SHOW RANGE PARTITIONS lists."
              .formatted(RangeText.sql(table, range)));
    }
  }

  private Column outsideKey(String name, String action) {
    Column column = table.schema().column(name);
    if (table.schema().isKey(column)) {
      throw new InvalidInputException(
          "Column '%s' is in the primary key and cannot be %s. Copy the rows to a table with another key."
              .formatted(column.name(), action));
    }
    return column;
  }

  private Column ownedByUser(String name) {
    Column column = table.schema().column(name);
    if (DefinitionRules.isGenerated(table.schema(), column)) {
      throw new InvalidInputException(
          "Column '%s' is generated, and its name and default are fixed. Leave it as it is."
              .formatted(column.name()));
    }
    return column;
  }

  private void change(Column column, UnaryOperator<Column> change) {
    changeColumns(columns -> columns.set(columns.indexOf(column), change.apply(column)));
  }

  private void changeColumns(Consumer<List<Column>> change) {
    Schema schema = table.schema();
    List<Column> columns = new ArrayList<>(schema.columns());
    change.accept(columns);
    DefinitionRules.checkNames(columns.stream().map(Column::name).toList(), "column");
    table = table.withSchema(new Schema(columns, schema.keyIds(), schema.autoIncrementing()));
  }

  private static Map<String, String> with(
      Map<String, String> map, String name, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(map);
    changed.compute(name, (key, old) -> value);
    return changed;
  }
}
