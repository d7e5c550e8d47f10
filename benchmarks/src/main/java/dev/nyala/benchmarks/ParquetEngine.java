package dev.nyala.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.when;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Plain Parquet files. Changes pile up as a query and are written out, untimed, before the next
 * read. So its answers are a reference that owes nothing to any table format.
 */
final class ParquetEngine extends Engine {
  private final Map<String, Dataset<Row>> changed = new HashMap<>();
  private int directories;

  ParquetEngine(Path warehouse, Map<String, String> properties) {
    super(warehouse, properties);
  }

  @Override
  Map<String, String> sparkSettings() {
    return Map.of();
  }

  @Override
  String provider() {
    return "parquet";
  }

  @Override
  Map<String, String> tableProperties(Table table) {
    return Map.of();
  }

  @Override
  boolean changesRows() {
    return false;
  }

  @Override
  void load(Table table, Dataset<Row> rows) {
    String directory = warehouse.resolve(table.name() + "-" + directories++).toString();
    rows.write().parquet(directory);
    rows.sparkSession()
        .read()
        .schema(rows.schema())
        .parquet(directory)
        .createOrReplaceTempView(table.name());
  }

  @Override
  void merge(Table table, Dataset<Row> rows) {
    String[] key = table.key().toArray(String[]::new);
    change(table, old -> old.join(rows, key, "left_anti").unionByName(rows).to(rows.schema()));
  }

  @Override
  void update(Table table, String column, String value, String condition) {
    change(
        table,
        old ->
            old.withColumn(column, when(expr(condition), expr(value)).otherwise(col(column)))
                .to(old.schema()));
  }

  @Override
  void delete(Table table, String condition) {
    change(table, old -> old.filter(not(expr(condition))));
  }

  @Override
  void prepareToRead(Table table) {
    Dataset<Row> rows = changed.remove(table.name());
    if (rows != null) {
      load(table, rows);
    }
  }

  @Override
  void drop(Table table) {
    changed.remove(table.name());
    SparkSession.active().catalog().dropTempView(table.name());
  }

  private void change(Table table, UnaryOperator<Dataset<Row>> change) {
    Dataset<Row> stored = SparkSession.active().table(table.name());
    changed.put(table.name(), change.apply(changed.getOrDefault(table.name(), stored)));
  }
}
