package dev.nyala.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.pmod;

import dev.nyala.examples.tpch.TpchData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** TPC-H rows and batches of changes, generated once and kept as Parquet for every engine. */
final class Input {
  static final int UPSERTS = 5;

  /** The upserts, then as many batches for MERGE. */
  private static final int BATCHES = 2 * UPSERTS;

  private static final int FILES = 8;

  private final SparkSession spark;
  private final Options options;
  private final double scale;
  private final Map<String, Dataset<Row>> opened = new HashMap<>();

  Input(SparkSession spark, Options options, double scale) {
    this.spark = spark;
    this.options = options;
    this.scale = scale;
  }

  Dataset<Row> rows(Table table) {
    if (!options.shuffled) {
      return inKeyOrder(table);
    }
    return cached(
        table.name() + "-shuffled",
        () -> inKeyOrder(table).repartition(FILES).sortWithinPartitions(keyHash(table)));
  }

  /**
   * A batch with 1% as many rows as lineitem or orders, spread evenly over its keys. Nine rows in
   * ten replace a stored row, and the tenth is new. No two batches share a key.
   */
  Dataset<Row> changes(Table table, int batch) {
    Dataset<Row> all = cached(table.name() + "-changes", () -> allChanges(table));
    return cached(
        table.name() + "-changes-" + batch,
        () -> all.where(col("batch").equalTo(batch)).drop("batch").coalesce(1));
  }

  Dataset<Row> rows(Shape shape) {
    return cached(
        shape.table().name(),
        () -> spark.range(0, shape.rows(scale), 1, FILES).selectExpr(shape.select(0)));
  }

  /** New values for 1% of the rows, spread evenly. No two batches share a key. */
  Dataset<Row> changes(Shape shape, int batch) {
    return cached(
        shape.table().name() + "-changes-" + batch,
        () -> spark.range(batch, shape.rows(scale), 100, 1).selectExpr(shape.select(batch + 1)));
  }

  /** A condition that 1% of the line items meet, spread evenly over the keys. */
  String onePercent(int slice) {
    long parts = Math.round(2000 * scale);
    return "l_partkey > %d AND l_partkey <= %d".formatted(slice * parts, (slice + 1) * parts);
  }

  /** Line items from all over the table, in no order. */
  List<Row> samples(int count) {
    Table lineitem = Table.tpch("lineitem");
    return changes(lineitem, BATCHES - 1)
        .where("l_linenumber < 8")
        .orderBy(expr("xxhash64(l_linenumber, l_orderkey)"))
        .limit(count)
        .collectAsList();
  }

  private Dataset<Row> inKeyOrder(Table table) {
    int files = table.buckets() == 1 ? 1 : FILES;
    return cached(
        table.name(), () -> TpchData.generate(spark, table.name(), scale, options.money, files));
  }

  private Dataset<Row> allChanges(Table table) {
    Dataset<Row> rows = inKeyOrder(table);
    boolean lineitem = table.name().equals("lineitem");
    String amount = lineitem ? "l_quantity" : "o_totalprice";
    // TPC-H uses line numbers 1 to 7, and the first 8 of every 32 order keys.
    String lastKey = table.key().get(table.key().size() - 1);
    return rows.withColumn("draw", pmod(keyHash(table), lit(1000)))
        .where(col("draw").lt(10 * BATCHES))
        .withColumn(amount, col(amount).plus(1).cast(rows.schema().apply(amount).dataType()))
        .withColumn(lastKey, expr("%s + if(draw %% 10 = 0, 8, 0)".formatted(lastKey)))
        .withColumn("batch", expr("draw div 10"))
        .drop("draw");
  }

  private static Column keyHash(Table table) {
    return expr("xxhash64(%s)".formatted(String.join(", ", table.key())));
  }

  double scale() {
    return scale;
  }

  /** The rows of that name, which are generated and stored once. */
  Dataset<Row> cached(String name, Supplier<Dataset<Row>> generator) {
    Dataset<Row> rows = opened.get(name);
    if (rows == null) {
      String set = "scale-%s-%s".formatted(scale, options.money).toLowerCase(Locale.ROOT);
      Path directory = options.data.resolve(set).resolve(name);
      if (!Files.exists(directory.resolve("_SUCCESS"))) {
        generator.get().write().mode("overwrite").parquet(directory.toString());
      }
      rows = spark.read().parquet(directory.toString());
      opened.put(name, rows);
    }
    return rows;
  }
}
