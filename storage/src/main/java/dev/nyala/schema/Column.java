package dev.nyala.schema;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table. Start from {@link #of}.
 *
 * @param id what identifies the column in files, whatever it is renamed to; the table assigns it
 * @param defaultValue what a new row gets when a write leaves the column out
 * @param initialDefault what rows read whose file lacks the column; it never changes
 * @param immutable whether an existing row's value may not be updated
 * @param attributes Kudu's storage hints, which are kept for the way back but have no effect
 */
public record Column(
    int id,
    String name,
    ColumnType type,
    boolean nullable,
    @Nullable Object defaultValue,
    @Nullable Object initialDefault,
    boolean immutable,
    String comment,
    Map<String, String> attributes)
    implements Serializable {

  /** The id of a column that belongs to no table yet. */
  public static final int NO_ID = -1;

  public Column {
    attributes = Map.copyOf(attributes);
  }

  /** A nullable column with no default. */
  public static Column of(String name, ColumnType type) {
    return new Column(NO_ID, name, type, true, null, null, false, "", Map.of());
  }

  public Column withId(int id) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withName(String name) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withType(ColumnType type) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withNullable(boolean nullable) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withDefault(@Nullable Object defaultValue) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withInitialDefault(@Nullable Object initialDefault) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withImmutable(boolean immutable) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withComment(String comment) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }

  public Column withAttributes(Map<String, String> attributes) {
    return new Column(
        id, name, type, nullable, defaultValue, initialDefault, immutable, comment, attributes);
  }
}
