package dev.nyala.spark.read;

import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one tablet, or of a part of it.
 *
 * @param limit how many rows are enough
 */
public record TabletPartition(TabletScan scan, boolean inKeyOrder, long limit)
    implements BatchPartition {
  public TabletPartition(TabletScan scan) {
    this(scan, false, Long.MAX_VALUE);
  }

  @Override
  public String[] preferredLocations() {
    return scan.hosts().toArray(String[]::new);
  }

  @Override
  public List<ColumnType> types() {
    return scan.columns().stream().map(Column::type).toList();
  }

  @Override
  public BatchReader open(Progress progress) {
    TabletScan.Reader reader = inKeyOrder ? scan.openInKeyOrder() : scan.open();
    return new BatchReader() {
      private long rows;

      @Override
      public @Nullable Batch next() {
        Batch batch = rows < limit ? reader.next() : null;
        progress.bytes = reader.bytesRead();
        if (batch == null) {
          return null;
        }
        if (batch.size() > limit - rows) {
          batch = batch.select(IntStream.range(0, batch.width()).toArray());
          batch.setSize((int) (limit - rows));
        }
        rows += batch.size();
        progress.rows = rows;
        return batch;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
