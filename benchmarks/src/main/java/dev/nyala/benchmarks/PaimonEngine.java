package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;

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
        "spark.sql.defaultCatalog", "paimon",
        // Joins by bucket, which Nyala's extension turns on in the same way.
        "spark.sql.sources.v2.bucketing.enabled", "true",
        "spark.sql.sources.v2.bucketing.pushPartValues.enabled", "false");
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

  @Override
  DataStreamWriter<Row> upsertStream(Table table, Dataset<Row> stream) {
    Path directory = warehouse.resolve(Sessions.NAMESPACE + ".db").resolve(table.name());
    return stream.writeStream().format("paimon").option("path", directory.toString());
  }
}
