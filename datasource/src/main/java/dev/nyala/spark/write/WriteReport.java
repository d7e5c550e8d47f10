package dev.nyala.spark.write;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.TableName;
import dev.nyala.schema.WriteResult;
import dev.nyala.spark.session.Caches;
import dev.nyala.spark.session.Metrics;
import dev.nyala.spark.session.SparkTaskRunner;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells what a write did: in the log, in the Spark UI, and in a setting of the session. */
public final class WriteReport {
  /** The setting that holds the counts of the session's last write, as JSON. */
  public static final String LAST_WRITE = "spark.nyala.lastWrite";

  private static final Logger LOG = LoggerFactory.getLogger(WriteReport.class);

  private CustomTaskMetric[] readings = {};

  public static CustomMetric[] metrics() {
    return new CustomMetric[] {
      new Metrics.RowsInserted(),
      new Metrics.RowsUpdated(),
      new Metrics.RowsDeleted(),
      new Metrics.RowsSkipped(),
      new Metrics.RowsRefused()
    };
  }

  /** None until the write has committed. */
  public CustomTaskMetric[] readings() {
    return readings.clone();
  }

  /** Commits, notes the outcome, and has Spark's caches of the table follow. */
  public void commit(
      SparkSession spark, TableName table, Write write, WriterCommitMessage[] messages) {
    WriteResult result =
        Caches.follow(
            spark, table, () -> write.commit(StagedRows.of(messages), new SparkTaskRunner(spark)));
    readings =
        new CustomTaskMetric[] {
          new Metrics.RowsInserted().of(result.inserted()),
          new Metrics.RowsUpdated().of(result.updated()),
          new Metrics.RowsDeleted().of(result.deleted()),
          new Metrics.RowsSkipped().of(result.skipped()),
          new Metrics.RowsRefused().of(result.refused())
        };
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("table", table.toString())
            .put("version", result.version());
    for (CustomTaskMetric reading : readings) {
      json.put(reading.name(), reading.value());
    }
    spark.conf().set(LAST_WRITE, json.toString());
    if (result.refused() > 0) {
      LOG.warn("Set {} refused rows aside in badRowsPath: {}", result.refused(), json);
    } else {
      LOG.info("Committed {}", json);
    }
  }
}
