package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.SparkColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.jspecify.annotations.Nullable;

/** Translates Spark's ALTER TABLE into alterations. */
public final class TableChanges {
  private final List<Alteration> steps = new ArrayList<>();
  private final TableShape before;

  private TableChanges(TableShape before) {
    this.before = before;
  }

  /** Applies all of the changes or none. */
  public static Snapshot apply(StoredTable table, TableChange[] changes) {
    TableChanges translator = new TableChanges(table.latest().shape());
    List<Alteration> steps =
        table.explained(
            () -> {
              Arrays.stream(changes).forEach(translator::add);
              return translator.steps;
            });
    return steps.isEmpty() ? table.latest() : table.alter(steps);
  }

  private void add(TableChange change) {
    if (change instanceof TableChange.SetProperty set) {
      setProperty(set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      setProperty(remove.property(), null);
    } else if (change instanceof TableChange.ColumnChange column) {
      if (column.fieldNames().length > 1) {
        throw new InvalidInputException(
            "The field %s lies inside a column, and only whole columns can be altered. Add a column of the new type, and fill it with UPDATE."
                .formatted(String.join(".", column.fieldNames())));
      }
      changeColumn(column.fieldNames()[0], column);
    } else {
      throw unsupported(change);
    }
  }

  private void setProperty(String name, @Nullable String value) {
    steps.add(
        switch (name) {
          case TableCatalog.PROP_COMMENT ->
              new Alteration.SetComment(Objects.requireNonNullElse(value, ""));
          case TableCatalog.PROP_OWNER ->
              new Alteration.SetOwner(Objects.requireNonNullElse(value, ""));
          case TableCatalog.PROP_LOCATION ->
              throw new InvalidInputException(
                  "Its files cannot be moved alone. Move the whole store, or copy the table.");
          default -> new Alteration.SetProperty(name, value);
        });
  }

  private void changeColumn(String name, TableChange.ColumnChange change) {
    if (change instanceof TableChange.AddColumn add) {
      steps.add(
          new Alteration.AddColumn(
              SparkColumns.of(
                  name, add.dataType(), add.isNullable(), add.comment(), add.defaultValue())));
      if (add.position() != null) {
        move(name, add.position());
      }
    } else if (change instanceof TableChange.DeleteColumn delete) {
      if (!delete.ifExists() || schema().find(name).isPresent()) {
        steps.add(new Alteration.DropColumn(name));
      }
    } else if (change instanceof TableChange.RenameColumn rename) {
      steps.add(new Alteration.RenameColumn(name, rename.newName()));
    } else if (change instanceof TableChange.UpdateColumnType retype) {
      steps.add(new Alteration.WidenColumn(name, SparkColumns.typeOf(name, retype.newDataType())));
    } else if (change instanceof TableChange.UpdateColumnComment comment) {
      steps.add(new Alteration.SetColumnComment(name, comment.newComment()));
    } else if (change instanceof TableChange.UpdateColumnPosition position) {
      move(name, position.position());
    } else if (change instanceof TableChange.UpdateColumnDefaultValue update) {
      String sql = update.newDefaultValue();
      steps.add(
          new Alteration.SetDefault(
              name,
              sql == null || sql.isEmpty()
                  ? null
                  : SparkColumns.evaluateDefault(schema().column(name), sql)));
    } else if (change instanceof TableChange.UpdateColumnNullability nullability) {
      // Spark itself refuses to make a nullable column NOT NULL.
      if (nullability.nullable()) {
        steps.add(new Alteration.AllowNulls(name));
      }
    } else {
      throw unsupported(change);
    }
  }

  private void move(String name, TableChange.ColumnPosition position) {
    steps.add(
        new Alteration.MoveColumn(
            name, position instanceof TableChange.After after ? after.column() : null));
  }

  /** The columns after the steps so far. */
  private Schema schema() {
    return before.alter(steps).schema();
  }

  private static InvalidInputException unsupported(TableChange change) {
    return new InvalidInputException(
        "It cannot take a change of the kind %s. Alter its columns, properties or ranges."
            .formatted(change.getClass().getSimpleName()));
  }
}
