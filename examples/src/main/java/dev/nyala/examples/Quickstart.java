package dev.nyala.examples;

import dev.nyala.examples.tpch.Money;
import dev.nyala.examples.tpch.TpchData;
import dev.nyala.examples.tpch.TpchQueries;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** The steps of quickstart.sh that are not a backup or a restore. */
public final class Quickstart {
  private final SparkSession spark;

  private Quickstart(SparkSession spark) {
    this.spark = spark;
  }

  /** Takes a store, then {@code load SCALE}, {@code change} or {@code compare}. */
  public static void main(String[] arguments) {
    SparkSession spark =
        SparkSession.builder()
            .appName("Nyala quickstart")
            .config("spark.sql.extensions", "dev.nyala.spark.NyalaExtensions")
            .config("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog")
            .config("spark.sql.catalog.nyala.store", arguments[0])
            .config("spark.sql.defaultCatalog", "nyala")
            .getOrCreate();
    spark.sql("CREATE NAMESPACE IF NOT EXISTS tpch");
    spark.sql("USE tpch");
    Quickstart quickstart = new Quickstart(spark);
    switch (arguments[1]) {
      case "load" -> {
        quickstart.load(Double.parseDouble(arguments[2]));
        quickstart.query();
      }
      case "change" -> quickstart.change();
      case "compare" -> quickstart.compare();
      default -> throw new IllegalArgumentException("Unknown step " + arguments[1]);
    }
    spark.stop();
  }

  private void load(double scale) {
    int cores = spark.sparkContext().defaultParallelism();
    Dataset<Row> rows = TpchData.generate(spark, "lineitem", scale, Money.DECIMAL, cores);
    spark.sql(
        """
        CREATE TABLE lineitem (%s, PRIMARY KEY (l_shipdate, l_orderkey, l_linenumber))
        PARTITION BY HASH (l_orderkey) PARTITIONS 4, RANGE (l_shipdate) EVERY INTERVAL 1 YEAR
        """
            .formatted(rows.schema().toDDL()));
    rows.write().insertInto("lineitem");
    System.out.printf(
        "Loaded %,d rows into %d tablets: 4 hash buckets for each year of l_shipdate.%n",
        count("lineitem"), tablets());
  }

  private void query() {
    System.out.println("Q1, the pricing summary:");
    print(
        spark
            .sql(TpchQueries.text(1))
            .select("l_returnflag", "l_linestatus", "sum_qty", "sum_base_price", "count_order"));
    System.out.println(
        "Q6, the revenue forecast: " + spark.sql(TpchQueries.text(6)).first().get(0));
    showPruning("l_shipdate BETWEEN '1994-01-01' AND '1994-12-31'");
    showPruning("l_shipdate BETWEEN '1994-01-01' AND '1994-12-31' AND l_orderkey = 3");
  }

  private void showPruning(String filter) {
    // A scan has one partition for each tablet that it reads.
    int read = spark.table("lineitem").where(filter).rdd().getNumPartitions();
    System.out.printf("Pruned %d of %d tablets for %s%n", tablets() - read, tablets(), filter);
  }

  private void change() {
    long before = count("lineitem");
    Dataset<Row> orders = spark.table("lineitem").where("l_orderkey % 50 = 1");
    Dataset<Row> replaced = orders.withColumn("l_comment", functions.lit("corrected"));
    Dataset<Row> added =
        orders.where("l_linenumber = 1").withColumn("l_linenumber", functions.lit(8));
    replaced.union(added).createOrReplaceTempView("changes");
    spark.sql("UPSERT INTO lineitem SELECT * FROM changes");
    long upserted = count("lineitem");
    System.out.printf(
        "UPSERT replaced %,d rows and added %,d.%n",
        count("lineitem WHERE l_comment = 'corrected'"), upserted - before);

    spark.sql("DELETE FROM lineitem WHERE l_quantity = 50");
    long left = count("lineitem");
    System.out.printf("DELETE removed %,d rows, leaving %,d.%n", upserted - left, left);
  }

  private void compare() {
    Dataset<Row> original = spark.table("lineitem");
    Dataset<Row> restored = spark.table("lineitem_restored");
    long differing = original.exceptAll(restored).union(restored.exceptAll(original)).count();
    if (differing > 0) {
      throw new IllegalStateException("The restored table differs in " + differing + " rows");
    }
    System.out.printf(
        "lineitem and lineitem_restored are equal: the same %,d rows.%n",
        count("lineitem_restored"));
  }

  private long count(String from) {
    return spark.sql("SELECT count(*) FROM " + from).first().getLong(0);
  }

  private long tablets() {
    return spark.sql("SHOW TABLE STATS lineitem").count();
  }

  private static void print(Dataset<Row> rows) {
    String line = "%16s".repeat(rows.columns().length) + "%n";
    System.out.printf(line, (Object[]) rows.columns());
    for (Row row : rows.collectAsList()) {
      System.out.printf(line, IntStream.range(0, row.size()).mapToObj(row::get).toArray());
    }
  }
}
