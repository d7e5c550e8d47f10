package dev.nyala.spark.write;

import dev.nyala.internal.write.StagePlan;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;

/** Makes each task's writer, for batches and streams alike. */
public record StagerFactory(StagePlan plan, RowLayout layout)
    implements DataWriterFactory, StreamingDataWriterFactory {
  @Override
  public RowStager createWriter(int partition, long task) {
    return new RowStager(plan, layout, partition);
  }

  @Override
  public RowStager createWriter(int partition, long task, long epoch) {
    return createWriter(partition, task);
  }
}
