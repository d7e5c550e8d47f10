package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Iceberg, merging on read with deletion vectors. It enforces no key. */
final class IcebergEngine extends Engine {
  IcebergEngine(Path warehouse, Map<String, String> properties) {
    super(warehouse, properties);
  }

  @Override
  Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.iceberg.type", "hadoop",
        "spark.sql.catalog.iceberg.warehouse", warehouse.toString(),
        "spark.sql.defaultCatalog", "iceberg");
  }

  @Override
  String provider() {
    return "iceberg";
  }

  @Override
  Map<String, String> tableProperties(Table table) {
    return Map.of(
        "format-version", "3",
        // Smaller row groups than the default make lookups twice as fast, and cost scans nothing.
        "write.parquet.row-group-size-bytes", String.valueOf(8 << 20),
        "write.merge.mode", "merge-on-read",
        "write.update.mode", "merge-on-read",
        "write.delete.mode", "merge-on-read");
  }

  /** Its streams take only appends. */
  @Override
  Optional<Dataset<Row>> changeStream(Table table) {
    return Optional.empty();
  }
}
