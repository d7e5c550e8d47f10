package dev.nyala.schema;

import dev.nyala.error.InvalidInputException;
import java.io.Serializable;

/** A table's name within a store. Names keep their letter case, and match without it. */
public record TableName(String namespace, String table) implements Serializable {
  public static final String DEFAULT_NAMESPACE = "default";

  public TableName {
    if (namespace.isBlank() || table.isBlank()) {
      throw new InvalidInputException(
          "'%s.%s' is not a table name. Use 'namespace.table' or 'table'."
              .formatted(namespace, table));
    }
    if (Math.max(namespace.length(), table.length()) > Limits.NAME_LENGTH) {
      throw new InvalidInputException(
          "The name of table '%.40s.%.40s...' is too long. Use at most %d characters for each part."
              .formatted(namespace, table, Limits.NAME_LENGTH));
    }
  }

  /** Splits at the first dot. Spaces around either part are dropped. */
  public static TableName parse(String name) {
    int dot = name.indexOf('.');
    return dot < 0
        ? new TableName(DEFAULT_NAMESPACE, name.strip())
        : new TableName(name.substring(0, dot).strip(), name.substring(dot + 1).strip());
  }

  /** Whether both name the same table. */
  public boolean matches(TableName other) {
    return namespace.equalsIgnoreCase(other.namespace) && table.equalsIgnoreCase(other.table);
  }

  @Override
  public String toString() {
    return namespace + "." + table;
  }
}
