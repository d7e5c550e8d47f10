package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A Paimon primary-key table with fixed buckets and deletion vectors. */
final class PaimonEngine extends Engine {
  PaimonEngine(Path warehouse, Map<String, String> properties) {
    super(warehouse, properties);
  }

  @Override
  Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.extensions", "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions",
        "spark.sql.catalog.paimon", "org.apache.paimon.spark.SparkCatalog",
        "spark.sql.catalog.paimon.warehouse", warehouse.toString(),
        "spark.sql.defaultCatalog", "paimon");
  }

  @Override
  String provider() {
    return "paimon";
  }

  @Override
  Map<String, String> tableProperties(Table table) {
    Map<String, String> properties = new HashMap<>();
    properties.put("primary-key", String.join(",", table.key()));
    properties.put("bucket", String.valueOf(table.buckets()));
    properties.put("bucket-key", table.bucketColumn());
    properties.put("deletion-vectors.enabled", "true");
    return properties;
  }

  @Override
  void upsert(Table table, Dataset<Row> rows) {
    rows.write().insertInto(table.name());
  }
}
