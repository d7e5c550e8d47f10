package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Nyala, on its default settings. */
final class NyalaEngine extends Engine {
  NyalaEngine(Path warehouse, Map<String, String> properties) {
    super(warehouse, properties);
  }

  @Override
  Map<String, String> sparkSettings() {
    return Map.of(
        "spark.sql.extensions", "dev.nyala.spark.NyalaExtensions",
        "spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog",
        "spark.sql.catalog.nyala.store", warehouse.toString(),
        "spark.sql.defaultCatalog", "nyala");
  }

  @Override
  String provider() {
    return "nyala";
  }

  @Override
  Map<String, String> tableProperties(Table table) {
    Map<String, String> properties = new HashMap<>();
    properties.put("primary_key", String.join(",", table.key()));
    if (table.buckets() > 1) {
      properties.put("partition_by_hash_columns", table.bucketColumn());
      properties.put("partition_by_hash_buckets", String.valueOf(table.buckets()));
    }
    return properties;
  }

  @Override
  void upsert(Table table, Dataset<Row> rows) {
    rows.write()
        .format("nyala")
        .option("table", Sessions.NAMESPACE + "." + table.name())
        .option("operation", "upsert")
        .mode("append")
        .save();
  }
}
