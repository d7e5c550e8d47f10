package dev.nyala.spark.write;

import dev.nyala.spark.stream.StreamSink;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.sources.InsertableRelation;

/**
 * A write that Spark plans. Appends and overwrites take the whole DataFrame on the driver, where it
 * shows which columns were given and whether a job is needed at all.
 */
public final class NyalaWrite implements V1Write {
  private final Target target;
  private final LogicalWriteInfo info;
  private final WriteOptions options;
  private final WriteReport report = new WriteReport();

  /** Where the rows go. Nothing is created or begun until Spark runs the write. */
  public interface Target {
    /** The table, for writes whose tasks Spark runs. */
    Destination destination();

    default void write(DataFrameWrite rows) {
      rows.into(destination());
    }
  }

  public NyalaWrite(Target target, LogicalWriteInfo info) {
    this.target = target;
    this.info = info;
    this.options = WriteOptions.parse(info.options());
  }

  @Override
  public InsertableRelation toInsertableRelation() {
    return (rows, overwrite) ->
        target.write(new DataFrameWrite(InsertedRows.asGiven(rows), options, report));
  }

  @Override
  public BatchWrite toBatch() {
    return PreparedWrite.of(
        SparkSession.active(), target.destination(), info.schema(), options, report);
  }

  @Override
  public StreamingWrite toStreaming() {
    return StreamSink.begin(target.destination(), info, options, report);
  }

  @Override
  public String description() {
    return "nyala " + options.operation().label();
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return WriteReport.metrics();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return report.readings();
  }
}
