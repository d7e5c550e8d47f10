package dev.nyala.spark.read;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.spark.convert.VectorViews;
import dev.nyala.spark.session.Metrics;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Gives Spark the batches of any {@link BatchPartition}. */
public enum BatchReaders implements PartitionReaderFactory {
  FACTORY;

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    return new Batches((BatchPartition) partition);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    return new Rows(new Batches((BatchPartition) partition));
  }

  private static final class Batches implements PartitionReader<ColumnarBatch> {
    private final BatchPartition.Progress progress = new BatchPartition.Progress();
    private final Map<String, Long> earlier = new HashMap<>();
    private final VectorViews views;
    private @Nullable BatchReader reader;
    private @Nullable ColumnarBatch current;

    Batches(BatchPartition partition) {
      this.views = new VectorViews(partition.types());
      this.reader = partition.open(progress);
    }

    @Override
    public boolean next() {
      Batch batch = reader == null ? null : reader.next();
      if (batch == null) {
        // Spark may keep this object until its task has read many more tablets.
        close();
      }
      current = batch == null ? null : views.of(batch);
      return batch != null;
    }

    @Override
    public ColumnarBatch get() {
      return Objects.requireNonNull(current);
    }

    /** Spark shows only a task's last reader, and so hands it the readings of the one before. */
    @Override
    public void initMetricsValues(CustomTaskMetric[] readings) {
      for (CustomTaskMetric reading : readings) {
        earlier.put(reading.name(), reading.value());
      }
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
      return new CustomTaskMetric[] {
        total(new Metrics.RowsRead(), progress.rows), total(new Metrics.BytesRead(), progress.bytes)
      };
    }

    private CustomTaskMetric total(Metrics.Metric metric, long own) {
      return metric.of(earlier.getOrDefault(metric.name(), 0L) + own);
    }

    @Override
    public void close() {
      if (reader != null) {
        reader.close();
        reader = null;
      }
    }
  }

  /** Spark asks for rows where a scan has no partitions to judge by, or cannot take batches. */
  private static final class Rows implements PartitionReader<InternalRow> {
    private final Batches batches;
    private int row = -1;
    private int size;

    Rows(Batches batches) {
      this.batches = batches;
    }

    @Override
    public boolean next() {
      if (++row < size) {
        return true;
      }
      row = 0;
      size = batches.next() ? batches.get().numRows() : 0;
      return size > 0;
    }

    @Override
    public InternalRow get() {
      return batches.get().getRow(row);
    }

    @Override
    public void initMetricsValues(CustomTaskMetric[] readings) {
      batches.initMetricsValues(readings);
    }

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
      return batches.currentMetricsValues();
    }

    @Override
    public void close() {
      batches.close();
    }
  }
}
