package dev.nyala.client;

import dev.nyala.schema.Operation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row to write. A column that it leaves out keeps its value in an existing row and takes its
 * default in a new one; a null is stored as null.
 *
 * @param values by column name: in the forms that {@link ColumnType} lists, in any Java type that
 *     holds the value, or as text. A FLOAT is rounded, and a time is cut to microseconds. A
 *     timestamp without an offset is in UTC.
 */
public record Mutation(Operation operation, Map<String, ? extends @Nullable Object> values) {
  public static Mutation insert(Map<String, ? extends @Nullable Object> values) {
    return new Mutation(Operation.INSERT, values);
  }

  public static Mutation upsert(Map<String, ? extends @Nullable Object> values) {
    return new Mutation(Operation.UPSERT, values);
  }

  public static Mutation update(Map<String, ? extends @Nullable Object> values) {
    return new Mutation(Operation.UPDATE, values);
  }

  /** Needs only the key. */
  public static Mutation delete(Map<String, ? extends @Nullable Object> key) {
    return new Mutation(Operation.DELETE, key);
  }
}
