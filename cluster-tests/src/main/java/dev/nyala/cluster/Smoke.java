package dev.nyala.cluster;

import static org.apache.spark.sql.functions.lit;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Uses each of the connector's interfaces once, and fails on a wrong answer. It keeps to the API
 * that Spark Connect shares, and leaves the table {@code db.metrics}.
 */
public final class Smoke {
  private final SparkSession spark;

  private Smoke(SparkSession spark) {
    this.spark = spark;
  }

  /**
   * Takes a scratch directory, then any statements to run first. The session needs the catalog and
   * the extension.
   */
  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      Stream.of(args).skip(1).forEach(statement -> spark.sql(statement).collectAsList());
      Smoke smoke = new Smoke(spark);
      smoke.dataFrames();
      smoke.nestedColumns(args[0] + "/nested");
      smoke.sql();
      smoke.joins();
      smoke.partialUpserts();
      smoke.constants();
      smoke.rowOperations();
      smoke.stream(args[0] + "/checkpoint");
      System.out.println(
          "Passed on Spark " + spark.version() + " with " + spark.getClass().getName());
    } finally {
      spark.stop();
    }
  }

  private void dataFrames() {
    spark
        .range(0, 5000, 1, 3)
        .selectExpr("id AS k", "id % 10 AS n", "concat('row ', id) AS s")
        .write()
        .format("nyala")
        .option("table", "db.frames")
        .option("primary_key", "k")
        .option("partition_by_hash_columns", "k")
        .option("partition_by_hash_buckets", 3)
        .save();
    Dataset<Row> frames = spark.read().format("nyala").option("table", "db.frames").load();
    expect(frames.where("k = 42"), "42,2,row 42");
    expect(frames.where("n < 2").groupBy("n").count().orderBy("n"), "0,500", "1,500");
    Dataset<Row> counts = frames.where("n < 2").groupBy("n").count();
    expect(counts.union(counts).groupBy("n").sum("count").orderBy("n"), "0,1000", "1,1000");
  }

  /** The writer takes these straight from the vectors of Spark's own Parquet reader. */
  private void nestedColumns(String parquet) {
    Dataset<Row> rows =
        spark
            .range(0, 100, 1, 1)
            .selectExpr(
                "id AS k",
                "IF(id % 5 = 0, NULL, array_repeat(string(id), int(id % 3))) AS texts",
                "map(id, named_struct('n', nullif(id, 7))) AS items");
    rows.write().parquet(parquet);
    spark
        .read()
        .parquet(parquet)
        .write()
        .format("nyala")
        .option("table", "db.nested")
        .option("primary_key", "k")
        .save();
    String json = "to_json(struct(*))";
    expect(rows.selectExpr(json).exceptAll(spark.table("nyala.db.nested").selectExpr(json)));
  }

  private void sql() {
    spark.sql(
        """
        CREATE TABLE nyala.db.metrics (k BIGINT, n BIGINT, s STRING DEFAULT 'none', PRIMARY KEY (k))
          PARTITION BY HASH (k) PARTITIONS 2, RANGE (k) (PARTITION VALUES < 4000)""");
    spark.sql("ALTER TABLE nyala.db.metrics ADD RANGE PARTITION 4000 <= VALUES < 9000");
    spark.sql("INSERT INTO nyala.db.metrics SELECT * FROM nyala.db.frames");
    expect(
        spark.sql("SELECT count(*), sum(n), max(s) FROM nyala.db.metrics"), "5000,22500,row 999");
    expect(
        spark.sql("SHOW TABLE STATS nyala.db.metrics").selectExpr("count(*)", "sum(rows)"),
        "4,5000");
  }

  /** Before Spark 4.2, a join by bucket can take rows from a broadcast table beneath it. */
  private void joins() {
    for (int buckets : List.of(2, 7)) {
      spark.sql(
          """
          CREATE TABLE nyala.db.buckets%d PARTITIONED BY (bucket(%1$d, k))
          TBLPROPERTIES (primary_key = 'k') AS SELECT id AS k, 99 - id AS v FROM range(100)"""
              .formatted(buckets));
    }
    expect(
        spark.sql(
            """
            SELECT /*+ BROADCAST(c), MERGE(b) */ count(*) FROM nyala.db.buckets2 a
            JOIN nyala.db.buckets7 c ON a.v = c.k JOIN nyala.db.buckets2 b ON a.k = b.k"""),
        "100");
    if (!spark.version().startsWith("4.0.")) {
      expect(
          spark.sql(
              """
              WITH RECURSIVE r (n, depth) AS (SELECT id, 0 FROM range(200) UNION ALL
                SELECT /*+ BROADCAST(r) */ e.v, depth + 1 FROM r JOIN nyala.db.buckets7 e ON n = e.k WHERE depth < 2)
              SELECT count(*) FROM r"""),
          "400");
    }
  }

  /** From Spark 4.1, absent columns reach the connector as nulls unless it sees to them. */
  private void partialUpserts() {
    spark.sql("UPSERT INTO nyala.db.metrics (k, n) VALUES (1, 100), (?, 100)", new Object[] {6000});
    spark
        .range(2, 3)
        .toDF("k")
        .withColumn("n", lit(100L))
        .write()
        .format("nyala")
        .option("table", "db.metrics")
        .option("operation", "upsert")
        .mode("append")
        .save();
    spark.sql(
        "INSERT INTO nyala.db.metrics WITH ('operation' = 'upsert') (k, n, s) VALUES (3, 100, NULL)");
    expect(
        spark.sql("SELECT k, s FROM nyala.db.metrics WHERE n = 100 ORDER BY k"),
        "1,row 1",
        "2,row 2",
        "3,null",
        "6000,none");
  }

  /** A user's own constants are no padding, and caches follow a table's rows and columns. */
  private void constants() {
    spark.sql(
        "CREATE TABLE nyala.db.constants (k BIGINT PRIMARY KEY, a INT, b INT DEFAULT 1, v VARCHAR(3))");
    spark.sql("CREATE TABLE nyala.db.keys (k BIGINT PRIMARY KEY COMMENT 'has metadata')");
    spark.sql("INSERT INTO nyala.db.keys VALUES (1)");
    spark.sql("INSERT INTO nyala.db.constants VALUES (1, 1, 1, 'v')");
    spark.sql("CACHE TABLE nyala.db.constants");
    spark.sql(
        "UPSERT INTO nyala.db.constants SELECT k AS k, CAST(NULL AS INT) AS a, 5 AS b, 'w' AS v FROM nyala.db.keys");
    expect(spark.table("nyala.db.constants"), "1,null,5,w");
    spark.sql("ALTER TABLE nyala.db.constants ADD COLUMN c INT");
    spark.sql("UPSERT INTO nyala.db.constants SELECT k, a, b + 1, v, c FROM nyala.db.constants");
    spark.sql("ALTER TABLE nyala.db.constants DROP COLUMN c");
    expect(spark.table("nyala.db.constants"), "1,null,6,w");
    if (!spark.version().startsWith("4.0.")) {
      spark.sql("UPSERT INTO nyala.db.constants BY NAME SELECT 1 AS K, 7 AS a");
      expect(spark.table("nyala.db.constants"), "1,7,6,w");
    }
  }

  private void rowOperations() {
    spark.sql(
        """
        MERGE INTO nyala.db.metrics t
        USING (SELECT * FROM VALUES (1L, 0L), (2L, 5L), (7000L, 107L) AS v (k, n)) c ON t.k = c.k
        WHEN MATCHED AND c.n = 0 THEN DELETE
        WHEN MATCHED THEN UPDATE SET n = t.n + c.n
        WHEN NOT MATCHED THEN INSERT (k, n, s) VALUES (c.k, c.n, 'merged')""");
    spark.sql("UPDATE nyala.db.metrics SET s = 'updated' WHERE k % 6000 = 0 AND n = 100");
    spark.sql("DELETE FROM nyala.db.metrics WHERE k = 3");
    spark.sql("CALL nyala.system.compact('db.metrics')").collectAsList();
    expect(
        spark.sql("SELECT * FROM nyala.db.metrics WHERE n >= 100 ORDER BY k"),
        "2,105,row 2",
        "6000,100,updated",
        "7000,107,merged");
  }

  private void stream(String checkpoint) throws Exception {
    for (int run = 0; run < 2; run++) {
      spark.sql("DELETE FROM nyala.db.metrics WHERE k = " + (10 + run));
      spark
          .readStream()
          .format("nyala")
          .option("table", "db.metrics")
          .option("readChanges", true)
          .load()
          .writeStream()
          .format("nyala")
          .option("table", "db.mirror")
          .option("primary_key", "k")
          .option("operationColumn", "_change_type")
          .option("checkpointLocation", checkpoint)
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
    }
    expect(spark.sql("SELECT count(*) FROM nyala.db.mirror"), "4998");
    expect(spark.table("nyala.db.metrics").exceptAll(spark.table("nyala.db.mirror")));
  }

  private static void expect(Dataset<Row> query, String... rows) {
    List<String> found = query.collectAsList().stream().map(row -> row.mkString(",")).toList();
    if (!found.equals(List.of(rows))) {
      throw new AssertionError("Expected %s, but found %s".formatted(List.of(rows), found));
    }
  }
}
