package dev.nyala.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One step of an alter. None rewrites data. */
public sealed interface Alteration extends Serializable {
  /** Adds a last column. Existing rows read its default, even after that is changed. */
  record AddColumn(Column column) implements Alteration {}

  record DropColumn(String column) implements Alteration {}

  record RenameColumn(String column, String newName) implements Alteration {}

  /** Puts a column after another, or first if that is null. */
  record MoveColumn(String column, @Nullable String after) implements Alteration {}

  /** See {@link ColumnType#widensTo}. */
  record WidenColumn(String column, ColumnType type) implements Alteration {}

  /** Null removes the default. */
  record SetDefault(String column, @Nullable Object value) implements Alteration {}

  record AllowNulls(String column) implements Alteration {}

  record SetImmutable(String column, boolean immutable) implements Alteration {}

  record SetColumnComment(String column, String comment) implements Alteration {}

  record SetColumnAttribute(String column, String name, String value) implements Alteration {}

  record SetComment(String comment) implements Alteration {}

  record SetOwner(String owner) implements Alteration {}

  /** Null removes the property. */
  record SetProperty(String name, @Nullable String value) implements Alteration {}

  record AddRange(RangeSpec range, boolean ifNotExists) implements Alteration {}

  /** Drops the range with exactly these bounds, and its rows. */
  record DropRange(RangeSpec range, boolean ifExists) implements Alteration {}
}
