package dev.nyala.examples;

import static org.apache.spark.sql.functions.col;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Creates, changes and reads a table with DataFrames. Needs the jar and no configuration. */
public final class DataFrameExample {
  private DataFrameExample() {}

  /** Takes the URI of a store. */
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    run(spark, arguments[0]).show();
    spark.stop();
  }

  static Dataset<Row> run(SparkSession spark, String store) {
    Map<String, String> table = Map.of("store", store, "table", "shop.stock");

    spark
        .sql("VALUES (1, 'apple', 10), (2, 'pear', 0), (3, 'plum', 7)")
        .toDF("id", "name", "count")
        .write()
        .format("nyala")
        .options(table)
        .option("primary_key", "id")
        .option("partition_by_hash_columns", "id")
        .option("partition_by_hash_buckets", 4)
        .mode("overwrite")
        .save();

    // A write may leave columns out: row 1 keeps its name, and the new row 4 has none.
    Dataset<Row> counts = spark.sql("VALUES (1, 25), (4, 3)").toDF("id", "count");
    counts
        .write()
        .format("nyala")
        .options(table)
        .option("operation", "upsert")
        .mode("append")
        .save();

    // Each query on this DataFrame reads the latest version. A delete needs only the key.
    Dataset<Row> stock = spark.read().format("nyala").options(table).load();
    Dataset<Row> soldOut = stock.where(col("count").equalTo(0)).select("id");
    soldOut
        .write()
        .format("nyala")
        .options(table)
        .option("operation", "delete")
        .mode("append")
        .save();

    return stock.orderBy("id");
  }
}
