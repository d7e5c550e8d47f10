package dev.nyala.backup.format;

import dev.nyala.internal.scan.ChangeType;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** The last column of an incremental backup, which says what to do with each row. */
public final class RowAction {
  public static final byte UPSERT = 0;
  public static final byte DELETE = 1;

  /** Above every table column's id, and below those of storage's hidden columns. */
  private static final int FIELD_ID = Integer.MAX_VALUE - 100;

  private RowAction() {}

  /** The column, named as Kudu names it. A file that lacks it reads as upserts. */
  public static Column column(List<Column> tableColumns) {
    return Column.of(
            name(tableColumns.stream().map(Column::name).toList()), ColumnType.Scalar.TINYINT)
        .withId(FIELD_ID)
        .withNullable(false)
        .withInitialDefault(UPSERT);
  }

  /** A name that no column of the table has. */
  public static String name(List<String> columnNames) {
    String name = "backup_row_action";
    while (columnNames.stream().anyMatch(name::equalsIgnoreCase)) {
      name += "_";
    }
    return name;
  }

  /** A view of the batch in which each code of the last column is turned into another. */
  public static Batch translate(Batch batch, LongUnaryOperator code) {
    int last = batch.width() - 1;
    long[] codes = ((LongVector) batch.vector(last)).values();
    LongVector translated = new LongVector(batch.size());
    for (int row = 0; row < batch.size(); row++) {
      translated.add(code.applyAsLong(codes[row]));
    }
    Vector[] vectors = new Vector[batch.width()];
    Arrays.setAll(vectors, i -> i == last ? translated : batch.vector(i));
    return new Batch(vectors, batch.size());
  }

  /** Turns a batch of a {@link ChangeScan} into one that ends in actions. */
  public static Batch ofChanges(Batch changes) {
    return translate(changes, type -> type == ChangeType.DELETE.ordinal() ? DELETE : UPSERT);
  }

  /** The columns, followed by the action. */
  public static List<Column> appendedTo(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(column(columns))).toList();
  }
}
