package dev.nyala.backup.load;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Matches the columns of a backup or of another table, by name, to a table that they are loaded
 * into.
 */
public final class ColumnMatch {
  private final StoredTable table;
  private final Snapshot snapshot;
  private final List<Column> columns = new ArrayList<>();
  private final Schema schema;
  private final List<Alteration> alterations;
  private final List<String> notices = new ArrayList<>();

  /** Fails if the table, after the first alterations, cannot take the source's rows. */
  public ColumnMatch(
      StoredTable table, Snapshot snapshot, TableSpec source, List<Alteration> first) {
    this.alterations = new ArrayList<>(first);
    this.schema =
        first.isEmpty()
            ? snapshot.schema()
            : table.explained(() -> snapshot.shape().alter(first)).schema();
    this.table = table;
    this.snapshot = snapshot;
    checkKey(source.primaryKey());
    for (Column column : source.columns()) {
      schema
          .find(column.name())
          .ifPresentOrElse(existing -> match(column, existing), () -> add(column));
    }
  }

  private void checkKey(List<String> sourceKey) {
    boolean same =
        sourceKey.size() == schema.keyIds().size()
            && sourceKey.stream()
                .allMatch(name -> schema.find(name).filter(schema::isKey).isPresent());
    if (!same) {
      throw new InvalidInputException(
          "Table '%s' has the key (%s), but the source has (%s). Load into a table with that key, or into a new one."
              .formatted(
                  table.name(),
                  schema.keyColumns().stream().map(Column::name).collect(Collectors.joining(", ")),
                  String.join(", ", sourceKey)));
    }
  }

  private void add(Column column) {
    // The table's own rows read the initial default, and have no other value.
    Object initial = column.initialDefault();
    alterations.add(
        new Alteration.AddColumn(
            column
                .withDefault(initial)
                .withNullable(column.nullable() || initial == null)
                .withImmutable(false)));
    alterations.add(new Alteration.SetDefault(column.name(), column.defaultValue()));
    columns.add(column);
    notices.add("adding column '%s'.".formatted(column.name()));
  }

  private void match(Column column, Column existing) {
    ColumnType type = existing.type();
    if (!column.type().widensTo(type)) {
      throw new InvalidInputException(
          "Column '%s' is %s in the source, which does not fit its %s in table '%s'. Change that column, or load into a new table."
              .formatted(column.name(), column.type(), type, table.name()));
    }
    Object initial = column.initialDefault();
    columns.add(
        column
            .withType(type)
            .withInitialDefault(initial == null ? null : Values.coerce(type, initial)));
    if (existing.immutable()) {
      notices.add(
          "column '%s' is immutable, so existing rows keep their values of it."
              .formatted(column.name()));
    }
  }

  /** The source's columns with the table's types: what to read. */
  public List<Column> columns() {
    return List.copyOf(columns);
  }

  /** What an operator should know before relying on the result. */
  public List<String> notices() {
    return List.copyOf(notices);
  }

  /**
   * A write of those columns, which first adds the missing ones and makes the other alterations.
   */
  public Write.Builder write(List<Alteration> others) {
    return Write.to(table, snapshot)
        .alter(Stream.concat(alterations.stream(), others.stream()).toList())
        .columns(columns.stream().map(Column::name).toList());
  }
}
