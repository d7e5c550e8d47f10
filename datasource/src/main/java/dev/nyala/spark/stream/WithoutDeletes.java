package dev.nyala.spark.stream;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.read.BatchPartition;
import dev.nyala.spark.read.ChangePartition;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A tablet's changes for a stream that has no way to say "delete", or that wants none. */
record WithoutDeletes(ChangePartition changes, String table, StreamOptions options)
    implements BatchPartition {
  private static final Bytes DELETE = Bytes.utf8("delete");

  @Override
  public String[] preferredLocations() {
    return changes.preferredLocations();
  }

  private List<Column> columns() {
    List<Column> columns = changes.scan().columns();
    return options.withChangeType() ? ChangePartition.withChangeType(columns) : columns;
  }

  @Override
  public List<ColumnType> types() {
    return columns().stream().map(Column::type).toList();
  }

  @Override
  public BatchReader open(Progress progress) {
    BatchReader reader = changes.open(progress);
    Batch kept = Batch.of(columns(), 0);
    int[] shown = IntStream.range(0, kept.width()).toArray();
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          int[] rows = rowsToKeep(batch);
          if (rows.length > 0) {
            kept.clear();
            kept.appendRows(batch.select(shown), rows, 0, rows.length);
            return kept;
          }
        }
        return null;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  private int[] rowsToKeep(Batch batch) {
    BytesVector types = (BytesVector) batch.vector(batch.width() - 1);
    int[] rows =
        IntStream.range(0, batch.size())
            .filter(row -> DELETE.compareTo(types.data(), types.start(row), types.length(row)) != 0)
            .toArray();
    if (rows.length < batch.size() && !options.ignoreDeletes()) {
      throw new InvalidInputException(
          ("Rows of table '%s' were deleted, which this stream cannot show. Start it again with the option"
                  + " readChanges to get them, marked in the column _change_type, or with %s to skip them.")
              .formatted(table, StreamOptions.IGNORE_DELETES));
    }
    return rows;
  }
}
