package dev.nyala.benchmarks;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Starts Spark in the same way for every engine. */
final class Sessions {
  static final String NAMESPACE = "bench";

  private Sessions() {}

  static SparkSession start(Engine engine, Map<String, String> extraSettings) {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[" + cores + "]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.shuffle.partitions", 2L * cores)
            .config("spark.sql.warehouse.dir", engine.warehouse.toString());
    engine.sparkSettings().forEach(builder::config);
    extraSettings.forEach(builder::config);
    SparkSession spark = builder.getOrCreate();
    spark.sql("CREATE NAMESPACE IF NOT EXISTS " + NAMESPACE);
    spark.sql("USE " + NAMESPACE);
    return spark;
  }
}
