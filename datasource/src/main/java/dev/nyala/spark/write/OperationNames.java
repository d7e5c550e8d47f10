package dev.nyala.spark.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Operation;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads the values of an operation column, and remembers the few spellings that it meets. */
final class OperationNames {
  private static final int MAX_SPELLINGS = 64;

  /** Debezium delivers at least once, so its operations must be safe to repeat. */
  private static final Map<String, Operation> DEBEZIUM =
      Map.of(
          "c",
          Operation.UPSERT,
          "r",
          Operation.UPSERT,
          "u",
          Operation.UPSERT,
          "d",
          Operation.DELETE_IGNORE);

  private final String table;
  private final Map<UTF8String, Operation> known = new HashMap<>();

  OperationNames(String table) {
    this.table = table;
  }

  Operation of(@Nullable UTF8String text) {
    Operation operation = known.get(text);
    if (operation != null) {
      return operation;
    }
    operation = parse(text == null ? "NULL" : text.toString());
    if (text != null && known.size() < MAX_SPELLINGS) {
      known.put(text.copy(), operation);
    }
    return operation;
  }

  private Operation parse(String name) {
    try {
      Operation letter = DEBEZIUM.get(name.strip().toLowerCase(Locale.ROOT));
      return letter == null ? Operation.parse(name) : letter;
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "Table '%s': in the operationColumn, %s Debezium's c, r, u and d work too."
              .formatted(table, e.getMessage()),
          e);
    }
  }
}
