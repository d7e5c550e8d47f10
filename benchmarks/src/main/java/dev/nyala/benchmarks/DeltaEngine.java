package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Delta Lake with deletion vectors. It enforces no key. */
final class DeltaEngine extends Engine {
  DeltaEngine(Path warehouse, Map<String, String> properties) {
    super(warehouse, properties);
  }

  @Override
  Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        // The default, 50 tasks to read the log, is meant for a cluster.
        "spark.databricks.delta.snapshotPartitions", "1");
  }

  @Override
  String provider() {
    return "delta";
  }

  @Override
  Map<String, String> tableProperties(Table table) {
    return Map.of("delta.enableDeletionVectors", "true");
  }

  /** The change feed slows writes down, so it is off until here. */
  @Override
  Optional<Dataset<Row>> changeStream(Table table) {
    sql(
        "ALTER TABLE %s SET TBLPROPERTIES (delta.enableChangeDataFeed = true)"
            .formatted(table.name()));
    return Optional.of(
        SparkSession.active()
            .readStream()
            .option("readChangeFeed", true)
            .table(table.name())
            .where("_change_type != 'update_preimage'"));
  }
}
