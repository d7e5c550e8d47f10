package dev.nyala.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.spark.ConnectorTest;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Joins of three tables, of which some buckets are empty or pruned. */
class BucketJoinsTest extends ConnectorTest {
  private static final String BUCKETING = "spark.sql.sources.v2.bucketing.enabled";
  private static final int QUERIES = 12;

  @BeforeEach
  void broadcastOnlyByHint() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
  }

  private void create(String table, String layout, int rows) {
    run(
        """
        CREATE TABLE %s PARTITIONED BY (%s) TBLPROPERTIES (primary_key = 'k,p')
        AS SELECT id AS k, id %% 2 AS p, id * 7 %% 40 AS v FROM range(%d)
        """
            .formatted(table, layout, rows));
  }

  /** Without the extension, Spark 4.1 pushes values. */
  @ParameterizedTest(name = "adaptive: {0}, values pushed: {1}")
  @CsvSource({"true, false", "false, false", "true, true", "false, true"})
  void aBroadcastTableKeepsItsRowsBeneathAJoinByBucket(boolean adaptive, boolean pushed) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    if (pushed) {
      spark.conf().set("spark.sql.sources.v2.bucketing.pushPartValues.enabled", true);
    }
    create("a", "bucket(4, k)", 40);
    create("c", "bucket(16, k)", 40);
    Dataset<Row> join =
        spark.sql(
            "SELECT /*+ BROADCAST(c) */ a.k, c.k FROM a JOIN c ON a.v = c.k JOIN a b ON a.k = b.k");

    assertThat(rows(join)).hasSize(40);
    assertThat(plan(join).contains("hashpartitioning")).isEqualTo(pushed);
  }

  @Test
  void tabletsShareATaskOnlyIfEveryCoreGetsABucketOrTheUserAsks() {
    create("a", "p, bucket(4, k)", 40);
    String join = "SELECT /*+ BROADCAST(b) */ * FROM a JOIN range(40) b ON v = id";

    assertThat(tasks("SELECT * FROM a")).isEqualTo(8);
    assertThat(tasks(join)).isEqualTo(4);
    assertThat(tasks(join + " WHERE k = 20")).isEqualTo(2);
    spark.conf().set(BUCKETING, true);
    assertThat(tasks(join + " WHERE k = 20")).isEqualTo(1);
    spark.conf().set(BUCKETING, false);
    assertThat(tasks(join)).isEqualTo(8);
  }

  @Test
  void rowsReadCountsEveryTabletOfATask() {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    spark.conf().set(BUCKETING, true);
    create("a", "p, bucket(4, k)", 40);
    Dataset<Row> query = spark.table("a");

    assertThat(rows(query)).hasSize(40);
    SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
    assertThat(scan.metrics().apply("rowsRead").value()).isEqualTo(40);
  }

  @Test
  void theExtensionLeavesBucketingOffWhereTheUserMakesItUnsafe() {
    rows("SELECT 1");
    assertThat(spark.conf().get(BUCKETING)).isEqualToIgnoringCase("true");

    spark.conf().set("spark.sql.sources.v2.bucketing.pushPartValues.enabled", true);
    rows("SELECT 1");
    assertThat(spark.conf().get(BUCKETING)).isEqualTo("false");
  }

  private int tasks(String query) {
    return scans(spark.sql(query)).get(0).inputRDD().getNumPartitions();
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("nyala.seeds", 2));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void randomJoinsGiveTheRowsThatShufflesGive(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    spark.conf().set("spark.sql.adaptive.enabled", seed % 2 == 0);
    create("a", pick(random, "bucket(4, k)", "p, bucket(4, k)"), 40);
    create("b", pick(random, "bucket(4, k)", "bucket(7, k)", "bucket(4, k), bucket(2, p)"), 40);
    create("c", "bucket(4, k)", random.nextBoolean() ? 40 : 3);
    for (int i = 0; i < QUERIES; i++) {
      String query =
          "SELECT %s * FROM %s a %s JOIN %s b ON %s = b.k %s JOIN %s c ON a.k = c.k"
              .formatted(
                  pick(random, "", "/*+ BROADCAST(b) */", "/*+ BROADCAST(b), SHUFFLE_HASH(c) */"),
                  input(random, "a"),
                  pick(random, "", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"),
                  input(random, "b"),
                  pick(random, "a.k", "a.k", "a.v"),
                  pick(random, "", "LEFT", "RIGHT", "FULL"),
                  input(random, pick(random, "a", "c", "c")));
      spark.conf().set(BUCKETING, false);
      List<String> shuffled = rows(query);
      spark.conf().set(BUCKETING, true);
      assertThat(rows(query)).as(query).isEqualTo(shuffled);
    }
  }

  private static String input(Random random, String table) {
    return pick(
            random,
            "%s",
            "%s",
            "%s",
            "(SELECT * FROM %s WHERE k IN (1, 2, 30))",
            "(SELECT * FROM %s WHERE v < 20)",
            "(SELECT * FROM %s WHERE k > 100)",
            "(SELECT DISTINCT k, v FROM %s)",
            "(SELECT * FROM %s WHERE v IN (SELECT k FROM c))",
            "(SELECT * FROM %s UNION ALL SELECT * FROM b)")
        .formatted(table);
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
