package dev.nyala.spark.stream;

import dev.nyala.error.InvalidInputException;
import dev.nyala.spark.write.Destination;
import dev.nyala.spark.write.PreparedWrite;
import dev.nyala.spark.write.WriteOptions;
import dev.nyala.spark.write.WriteReport;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;

/**
 * Writes one micro-batch as one commit. The commit records the query's id, which lives in its
 * checkpoint, and the batch's number, so a batch that Spark replays is not applied again.
 */
public record StreamSink(PreparedWrite write) implements StreamingWrite {
  /** Spark plans a new write for each batch, and sets this on the thread that does so. */
  private static final String BATCH_NUMBER = "streaming.sql.batchId";

  public static StreamSink begin(
      Destination destination, LogicalWriteInfo info, WriteOptions options, WriteReport report) {
    SparkSession spark = SparkSession.active();
    String batch = spark.sparkContext().getLocalProperty(BATCH_NUMBER);
    if (batch == null) {
      throw new InvalidInputException(
          "Table '%s' takes a stream only in micro-batches. Use another trigger."
              .formatted(destination.table().name()));
    }
    if (options.epoch().isPresent()) {
      throw new InvalidInputException(
          "txnAppId and txnVersion are for foreachBatch. Leave them out: a stream sets its own.");
    }
    Destination once =
        destination.with(
            builder -> builder.epoch("stream " + info.queryId(), Long.parseLong(batch)));
    return new StreamSink(PreparedWrite.of(spark, once, info.schema(), options, report));
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    return write.writerFactory();
  }

  @Override
  public boolean useCommitCoordinator() {
    return write.useCommitCoordinator();
  }

  @Override
  public void commit(long epoch, WriterCommitMessage[] messages) {
    write.commit(messages);
  }

  @Override
  public void abort(long epoch, WriterCommitMessage[] messages) {
    write.abort(messages);
  }
}
