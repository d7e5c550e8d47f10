package dev.nyala.schema;

import dev.nyala.error.InvalidInputException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A table's columns and primary key. Names match in any letter case.
 *
 * @param keyIds the ids of the key columns, in key order
 * @param autoIncrementing whether the last key column is {@value #AUTO_INCREMENTING_ID}, which
 *     makes the other key columns non-unique
 */
public record Schema(List<Column> columns, List<Integer> keyIds, boolean autoIncrementing)
    implements Serializable {

  public static final String AUTO_INCREMENTING_ID = "auto_incrementing_id";

  public Schema {
    columns = List.copyOf(columns);
    keyIds = List.copyOf(keyIds);
  }

  public List<Column> keyColumns() {
    return keyIds.stream().map(id -> find(id).orElseThrow()).toList();
  }

  /** The key as it was declared, without a generated id. */
  public List<Column> declaredKeyColumns() {
    return keyColumns().subList(0, keyIds.size() - (autoIncrementing ? 1 : 0));
  }

  public boolean isKey(Column column) {
    return keyIds.contains(column.id());
  }

  public Optional<Column> find(int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst();
  }

  public Optional<Column> find(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The column of that name, or an error that lists the columns. */
  public Column column(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no column '%s'. Use one of: %s."
                        .formatted(
                            name,
                            columns.stream().map(Column::name).collect(Collectors.joining(", ")))));
  }
}
