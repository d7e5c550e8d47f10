package dev.nyala.internal.write;

import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.RowSetWriter;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes refused rows to a scratch file, each with its operation and the reason. Not thread-safe.
 */
final class BadRows implements AutoCloseable {
  private final List<Column> columns = new ArrayList<>();
  private final int[] places;
  private final ScratchFile file;
  private final Batch pending;
  private @Nullable RowSetWriter writer;

  /** Rows come in batches that hold {@code among}, of which the file keeps {@code kept}. */
  BadRows(TabletWriter.Destination destination, List<Column> kept, List<Column> among) {
    kept.forEach(column -> columns.add(column.withNullable(true)));
    columns.add(
        Column.of(unused("_operation", kept), ColumnType.Scalar.STRING)
            .withId(HiddenColumns.OPERATION.id()));
    columns.add(
        Column.of(unused("_reason", kept), ColumnType.Scalar.STRING)
            .withId(HiddenColumns.ABSENT.id()));
    this.places = Columns.places(kept, among);
    this.file = new ScratchFile(destination, "refused");
    this.pending = Batch.of(columns, 0);
  }

  private static String unused(String name, List<Column> columns) {
    return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))
        ? unused(name + "_", columns)
        : name;
  }

  private boolean awaitsId(int column, Batch batch, int row) {
    return columns.get(column).name().equals(Schema.AUTO_INCREMENTING_ID)
        && ((LongVector) batch.vector(places[column])).get(row) == RowFormat.PENDING_ID;
  }

  void add(Batch batch, int row, Operation operation, Refusal reason, String detail) {
    for (int i = 0; i < places.length; i++) {
      if (places[i] < 0 || awaitsId(i, batch, row)) {
        pending.vector(i).appendNull();
      } else {
        pending.vector(i).append(batch.vector(places[i]), row);
      }
    }
    Values.append(pending.vector(places.length), ColumnType.Scalar.STRING, operation.label());
    Values.append(
        pending.vector(places.length + 1),
        ColumnType.Scalar.STRING,
        "The row has %s%s.".formatted(reason.problem, detail));
    pending.setSize(pending.size() + 1);
    if (pending.byteSize() > 1 << 20) {
      flush();
    }
  }

  private void flush() {
    if (pending.size() > 0) {
      if (writer == null) {
        writer = new RowSetWriter(file.output(), columns, List.of());
      }
      writer.write(pending);
      pending.clear();
    }
  }

  /** The file, if there were any rows. Its path is added to the list. */
  List<FileSlice> finish(List<String> files) {
    flush();
    if (writer == null) {
      return List.of();
    }
    FileSlice slice = file.last(writer.finish().bytes());
    file.finish().ifPresent(files::add);
    return List.of(slice);
  }

  @Override
  public void close() {
    file.close();
  }
}
