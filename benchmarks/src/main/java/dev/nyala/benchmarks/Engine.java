package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.DataStreamWriter;

/** A table format under Spark. The defaults are the standard SQL for each operation. */
abstract class Engine {
  /** Hash buckets of a large table, in the formats that have them. */
  static final int BUCKETS = 8;

  final Path warehouse;
  private final Map<String, String> extraProperties;

  Engine(Path warehouse, Map<String, String> extraProperties) {
    this.warehouse = warehouse;
    this.extraProperties = extraProperties;
  }

  /** Spark settings that make this format the default catalog. */
  abstract Map<String, String> sparkSettings();

  /** The name that follows USING. */
  abstract String provider();

  abstract Map<String, String> tableProperties(Table table);

  /** Whether writes to existing tables happen at once, so that their time means something. */
  boolean changesRows() {
    return true;
  }

  /** Creates the table with these rows. */
  void load(Table table, Dataset<Row> rows) {
    Map<String, String> properties = new TreeMap<>(tableProperties(table));
    properties.putAll(extraProperties);
    CreateTableWriter<Row> writer = rows.writeTo(table.name()).using(provider());
    properties.forEach(writer::tableProperty);
    String partitionColumn = table.partitionColumn();
    if (partitionColumn != null) {
      writer.partitionedBy(functions.col(partitionColumn));
    }
    try {
      writer.create();
    } catch (TableAlreadyExistsException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds rows whose keys are new. */
  void append(Table table, Dataset<Row> rows) {
    rows.createOrReplaceTempView("changes");
    sql("INSERT INTO %s SELECT * FROM changes".formatted(table.name()));
  }

  /** Inserts or replaces rows in the format's quickest way. */
  void upsert(Table table, Dataset<Row> rows) {
    merge(table, rows);
  }

  /** Sets one column of existing rows, from rows that have only it and the key. */
  void upsertColumn(Table table, Dataset<Row> rows, String column) {
    merge(table, rows, "WHEN MATCHED THEN UPDATE SET %s = c.%s".formatted(column, column));
  }

  void merge(Table table, Dataset<Row> rows) {
    merge(table, rows, "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
  }

  private static void merge(Table table, Dataset<Row> rows, String actions) {
    rows.createOrReplaceTempView("changes");
    String sameKey =
        table.key().stream().map(c -> "t." + c + " = c." + c).collect(Collectors.joining(" AND "));
    sql("MERGE INTO %s t USING changes c ON %s %s".formatted(table.name(), sameKey, actions));
  }

  void update(Table table, String column, String value, String condition) {
    sql("UPDATE %s SET %s = %s WHERE %s".formatted(table.name(), column, value, condition));
  }

  void delete(Table table, String condition) {
    sql("DELETE FROM %s WHERE %s".formatted(table.name(), condition));
  }

  /** Upserts each micro-batch. */
  DataStreamWriter<Row> upsertStream(Table table, Dataset<Row> stream) {
    VoidFunction2<Dataset<Row>, Long> sink =
        (rows, batch) -> {
          if (batch == 0) {
            // A stream's copy of the session forgets the current namespace.
            sql("USE " + Sessions.NAMESPACE);
          }
          upsert(table, rows);
        };
    return stream.writeStream().foreachBatch(sink);
  }

  /** A stream of the table's rows, and then of those that are upserted; if the format has one. */
  Optional<Dataset<Row>> changeStream(Table table) {
    return Optional.of(SparkSession.active().readStream().table(table.name()));
  }

  /** Kudu's method: scans the table and writes Parquet. It has no way to find only the changes. */
  void backUp(Table table, Path root, boolean full) {
    SparkSession.active().table(table.name()).write().mode("overwrite").parquet(root.toString());
  }

  /** Kudu's method: reads the Parquet and loads it, into a table whose name has the suffix. */
  void restore(Table table, Path root, String suffix) {
    load(table.withSuffix(suffix), SparkSession.active().read().parquet(root.toString()));
  }

  /** Called, untimed, between writes and reads. */
  void prepareToRead(Table table) {}

  void drop(Table table) {
    sql("DROP TABLE IF EXISTS " + table.name());
  }

  static void sql(String statement) {
    SparkSession.active().sql(statement);
  }
}
