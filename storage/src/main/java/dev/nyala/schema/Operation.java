package dev.nyala.schema;

import dev.nyala.error.InvalidInputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** What a written row does to the table. */
public enum Operation {
  /** Adds a row; the key must be absent. */
  INSERT,
  /** Adds a row, or does nothing if the key exists. */
  INSERT_IGNORE,
  /** Adds a row, or changes the given columns of the existing one. */
  UPSERT,
  /** As UPSERT, but leaves an existing row's immutable columns alone instead of failing. */
  UPSERT_IGNORE,
  /** Changes the given columns of a row; the key must exist. */
  UPDATE,
  /** As UPDATE, but skips a missing key and leaves immutable columns alone. */
  UPDATE_IGNORE,
  /** Removes a row; the key must exist. */
  DELETE,
  /** Removes a row, or does nothing if the key is absent. */
  DELETE_IGNORE;

  /** The operation of that name, in any letter case. */
  public static Operation parse(String name) {
    String clean = name.strip().replace('-', '_').replace(' ', '_');
    for (Operation operation : values()) {
      if (operation.name().equalsIgnoreCase(clean)) {
        return operation;
      }
    }
    throw new InvalidInputException(
        "'%s' is not an operation. Use one of: %s."
            .formatted(
                name,
                Arrays.stream(values()).map(Operation::label).collect(Collectors.joining(", "))));
  }

  /** The name as users type it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isInsert() {
    return this == INSERT || this == INSERT_IGNORE;
  }

  public boolean isUpdate() {
    return this == UPDATE || this == UPDATE_IGNORE;
  }

  public boolean isDelete() {
    return this == DELETE || this == DELETE_IGNORE;
  }

  /** Whether this is one of the four operations that end in IGNORE. */
  public boolean ignores() {
    return this == INSERT_IGNORE
        || this == UPSERT_IGNORE
        || this == UPDATE_IGNORE
        || this == DELETE_IGNORE;
  }
}
