package dev.nyala.benchmarks;

import dev.nyala.backup.Backup;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.restore.Restore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;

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
        .option("table", fullName(table))
        .option("operation", "upsert")
        .mode("append")
        .save();
  }

  @Override
  void upsertColumn(Table table, Dataset<Row> rows, String column) {
    upsert(table, rows);
  }

  @Override
  DataStreamWriter<Row> upsertStream(Table table, Dataset<Row> stream) {
    return stream
        .writeStream()
        .format("nyala")
        .option("table", fullName(table))
        .option("operation", "upsert");
  }

  @Override
  void backUp(Table table, Path root, boolean full) {
    BackupOptions options =
        new BackupOptions(warehouse.toString(), root.toString(), fullName(table));
    Backup.run(SparkSession.active(), options.forceFull(full)).requireSuccess();
  }

  @Override
  void restore(Table table, Path root, String suffix) {
    RestoreOptions options =
        new RestoreOptions(warehouse.toString(), root.toString(), fullName(table));
    Restore.run(SparkSession.active(), options.tableSuffix(suffix)).requireSuccess();
  }

  /** Runs backup.sh or restore.sh, which start a JVM and Spark of their own. */
  void submit(String script, Table table, Path root, String... flags) {
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(
        List.of("--store", warehouse.toString(), "--rootPath", root.toString(), fullName(table)));
    Checkout.run(script, arguments, ProcessBuilder.Redirect.INHERIT);
  }

  static String fullName(Table table) {
    return Sessions.NAMESPACE + "." + table.name();
  }
}
