package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One Spark for all of a JVM's tests. Its context knows of no file system's settings. */
final class LocalSpark {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 2)
          .getOrCreate();

  private LocalSpark() {}

  /** A new session whose default catalog is on that store. */
  static SparkSession on(String store) {
    SparkSession session = SPARK.newSession();
    SparkSession.setActiveSession(session);
    session.conf().set("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog");
    session.conf().set("spark.sql.catalog.nyala.store", store);
    session.conf().set("spark.sql.defaultCatalog", "nyala");
    return session;
  }

  /** Creates {@code db.t} with rows (k, v) in which v is k. */
  static void load(SparkSession spark, int rows, int tasks, int tablets, int replicas) {
    spark.sql(
        """
        CREATE TABLE db.t TBLPROPERTIES (primary_key = 'k', partition_by_hash_columns = 'k',
          partition_by_hash_buckets = %d, number_of_replicas = %d)
        AS SELECT id AS k, id AS v FROM range(0, %d, 1, %d)"""
            .formatted(tablets, replicas, rows, tasks));
  }

  /** Sets v to 0 for the keys below a limit. */
  static void zero(SparkSession spark, int limit) {
    spark.sql(
        "INSERT INTO db.t WITH ('operation' = 'upsert') SELECT id, 0 FROM range(0, %d, 1, 2)"
            .formatted(limit));
  }

  /** Reads every row, and checks that the table is as {@link #load} and {@link #zero} leave it. */
  static void check(Dataset<Row> table, int rows, int zeroed) {
    Map<Long, Long> found =
        table.collectAsList().stream()
            .collect(Collectors.toMap(row -> row.getLong(0), row -> row.getLong(1)));
    assertThat(found.size()).isEqualTo(rows);
    assertThat(
            LongStream.range(0, rows)
                .filter(k -> !Long.valueOf(k < zeroed ? 0 : k).equals(found.get(k)))
                .limit(5))
        .isEmpty();
  }
}
