package dev.nyala.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.spark.ConnectorTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinTest extends ConnectorTest {
  private static final String JOIN = "SELECT a.k, b.k FROM a JOIN b ON a.k = b.k";

  private void create(String table, String layout, int rows) {
    run(
        "CREATE TABLE %s TBLPROPERTIES (primary_key = 'k', %s) AS SELECT id AS k FROM range(%d)"
            .formatted(table, layout, rows));
  }

  private Dataset<Row> joinWithoutBroadcast() {
    spark.conf().set("spark.sql.sources.v2.bucketing.enabled", true);
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    return spark.sql(JOIN);
  }

  @Test
  void tablesBucketedAlikeJoinWithNoShuffleOrSort() {
    create("a", "partition_by_hash_buckets = 4", 200);
    create("b", "partition_by_hash_buckets = 4", 3);
    spark.range(3, 100, 1, 1).toDF("k").write().insertInto("b");
    Compaction.full(stored("b"), TaskRunner.LOCAL);
    Compaction.full(stored("a"), TaskRunner.LOCAL);
    Dataset<Row> join = joinWithoutBroadcast();

    assertThat(rows(join)).hasSize(100);
    assertThat(plan(join)).doesNotContain("Exchange", ") Sort\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "partition_by_hash_buckets = 2",
        "partition_by_hash_buckets = 4, partition_by_hash_seed = 7",
        "partition_by_hash_buckets = 4, partition_by_range_columns = 'k', range_every = '30'",
        """
        partition_by_hash_buckets = 4, partition_by_range_columns = 'k',
          range_partitions = '[{"lower": 0, "upper": 50}, {"lower": 50, "upper": 200, "hash": [{"columns": ["k"], "buckets": 5}]}]'
        """
      })
  void otherLayoutsJoinToTheSameRows(String layout) {
    create("a", "partition_by_hash_buckets = 4", 200);
    create("b", layout, 100);
    List<String> broadcast = rows(JOIN);

    assertThat(rows(joinWithoutBroadcast())).hasSize(100).isEqualTo(broadcast);
    spark.conf().set("spark.sql.sources.v2.bucketing.shuffle.enabled", true);
    assertThat(rows("SELECT k FROM b JOIN range(100) ON k = id")).hasSize(100);
  }

  @Test
  void aSmallFilteredTablePrunesALargeOneAtRunTime() {
    spark.conf().set("spark.sql.adaptive.enabled", false);
    run(
        "CREATE TABLE facts PARTITIONED BY (day) TBLPROPERTIES (primary_key = 'day,k') AS SELECT id % 10 AS day, id AS k FROM range(1000)",
        "CREATE TABLE days TBLPROPERTIES (primary_key = 'day') AS SELECT id AS day, IF(id IN (3, 4), 'holiday', 'work') AS kind FROM range(10)");
    Dataset<Row> query =
        spark.sql("SELECT k FROM facts JOIN days USING (day) WHERE kind = 'holiday' ");

    assertThat(rows(query)).hasSize(200);
    assertThat(
            query
                .queryExecution()
                .executedPlan()
                .collectLeaves()
                .head()
                .metrics()
                .apply("tabletsRead")
                .value())
        .isEqualTo(2);
  }

  @Test
  void statisticsCountLiveRowsAndEqualScansAreReused() {
    create("a", "partition_by_hash_buckets = 2", 1000);
    write(values("k", "(1)")).option("table", "a").option("operation", "delete").save();
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set("spark.sql.sources.v2.bucketing.enabled", false);
    Dataset<Row> selfJoin = spark.sql("SELECT x.k FROM a x JOIN a y ON x.k = y.k");

    assertThat(
            ((SupportsReportStatistics) scans(spark.table("a")).get(0).scan())
                .estimateStatistics()
                .numRows()
                .orElseThrow())
        .isEqualTo(999);
    assertThat(rows(selfJoin)).hasSize(999);
    assertThat(plan(selfJoin)).contains("ReusedExchange");
  }
}
