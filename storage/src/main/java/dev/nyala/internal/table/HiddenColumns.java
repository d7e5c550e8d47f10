package dev.nyala.internal.table;

import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** Columns that files hold and tables do not show. Their ids are above every table column's. */
public final class HiddenColumns {
  /** In compacted row sets: the version that last wrote the row. */
  public static final Column VERSION =
      hidden(0, "version", ColumnType.Scalar.BIGINT).withNullable(false);

  /** In staged rows: the ordinal of the row's operation. */
  public static final Column OPERATION = hidden(1, "operation", ColumnType.Scalar.INT);

  /** In staged rows: a bit for each column that the row leaves out. */
  public static final Column ABSENT = hidden(2, "absent", ColumnType.Scalar.BINARY);

  private static final int IN_NO_FILE = Integer.MAX_VALUE - 3;

  private HiddenColumns() {}

  /** A column like this one that no file holds, so that every row reads the given value. */
  public static Column constant(Column like, @Nullable Object value) {
    return like.withId(IN_NO_FILE).withInitialDefault(value);
  }

  private static Column hidden(int index, String name, ColumnType type) {
    return Column.of("_nyala_" + name, type).withId(Integer.MAX_VALUE - index);
  }
}
