package dev.nyala.examples;

import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;

/** Keeps each sensor's latest reading, from JSON files that arrive in a directory. */
public final class StreamingExample {
  private static final String COLUMNS = "sensor STRING, time TIMESTAMP, celsius DOUBLE";

  private StreamingExample() {}

  /** Takes the URI of a store, the directory to watch, and one for the stream's checkpoint. */
  public static void main(String[] arguments) throws StreamingQueryException, TimeoutException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    start(spark, arguments[0], arguments[1], arguments[2]).awaitTermination();
  }

  static StreamingQuery start(SparkSession spark, String store, String inbox, String checkpoint)
      throws TimeoutException {
    Map<String, String> table = Map.of("store", store, "table", "iot.latest");

    // An empty write creates the table, unless an earlier run has.
    spark
        .read()
        .schema(COLUMNS)
        .json(inbox)
        .limit(0)
        .write()
        .format("nyala")
        .options(table)
        .option("primary_key", "sensor")
        .mode("ignore")
        .save();

    // Each micro-batch is one commit, which a restart from the checkpoint does not repeat.
    return spark
        .readStream()
        .schema(COLUMNS)
        .option("maxFilesPerTrigger", 1)
        .json(inbox)
        .writeStream()
        .format("nyala")
        .options(table)
        .option("operation", "upsert")
        .option("checkpointLocation", checkpoint)
        .start();
  }
}
