package dev.nyala.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.spark.ConnectorTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables of many small tablets. */
class FewTasksTest extends ConnectorTest {
  @BeforeEach
  void createDays() {
    run(
        """
        CREATE TABLE t PARTITIONED BY (day) TBLPROPERTIES (primary_key = 'k,day')
        AS SELECT id AS k, id DIV 100 AS day, id % 7 AS v FROM range(4000)""");
  }

  @Test
  void theyShareTheTasksThatFeedAShuffle() {
    Dataset<Row> query = spark.sql("SELECT v % 2, count(*) FROM t WHERE k % 2 = 0 GROUP BY 1");

    assertThat(query.queryExecution().executedPlan().toString()).contains("Coalesce 2");
    assertThat(partitions(query)).isEqualTo(40);
    assertThat(rows(query))
        .isEqualTo(rows("SELECT id % 7 % 2, count(*) FROM range(0, 4000, 2) GROUP BY 1"));
  }

  @Test
  void aPlainScanKeepsAPartitionForEach() {
    assertThat(spark.table("t").rdd().getNumPartitions()).isEqualTo(40);
    assertThat(
            spark.sql("SELECT k FROM t WHERE v < (SELECT max(v) FROM t)").rdd().getNumPartitions())
        .isEqualTo(40);
  }

  @Test
  void sortsLimitsAndJoinsGiveTheSameRows() {
    assertThat(spark.sql("SELECT k FROM t ORDER BY k LIMIT 3").collectAsList())
        .map(ConnectorTest::text)
        .containsExactly("0", "1", "2");
    assertThat(spark.sql("SELECT k FROM t WHERE k % 999 = 0 ORDER BY k DESC").collectAsList())
        .map(ConnectorTest::text)
        .containsExactly("3996", "2997", "1998", "999", "0");
    assertThat(rows("SELECT /*+ MERGE(a) */ count(*) FROM t a JOIN t b ON a.k = b.k + 150"))
        .containsExactly("3850");
    assertThat(
            rows(
                "SELECT count(*) FROM t JOIN (SELECT id FROM range(50) WHERE id % 20 = 3) ON day = id"))
        .containsExactly("200");
  }

  @Test
  void aSeededSampleIsTheSameWhateverIsDoneWithIt() {
    for (Dataset<Row> sample : spark.table("t").randomSplit(new double[] {0.8, 0.2}, 42)) {
      long sum = sample.collectAsList().stream().mapToLong(row -> row.getLong(0)).sum();

      assertThat(rows(sample.selectExpr("sum(k)"))).containsExactly(String.valueOf(sum));
    }
  }

  @Test
  void aBroadcastTableOfSmallTabletsStillPrunesAtRunTime() {
    run(
        """
        CREATE TABLE days PARTITIONED BY (day) TBLPROPERTIES (primary_key = 'day')
        AS SELECT id AS day, IF(id IN (3, 4), 'holiday', 'work') AS kind FROM range(10)""");
    Dataset<Row> query =
        spark.sql(
            "SELECT /*+ BROADCAST(days) */ sum(v * 0 + 1) FROM t JOIN days USING (day) WHERE kind = 'holiday'");

    assertThat(query.collectAsList()).map(ConnectorTest::text).containsExactly("200");
    assertThat(scanOf(query.queryExecution().executedPlan()).metrics().apply("tabletsRead").value())
        .isEqualTo(2);
  }

  @Test
  void largeNeighboursAreNotLeftToOneTask() {
    run("INSERT INTO t SELECT id, 40 + id % 3, 0 FROM range(1500000)");
    ScanPlan plan = ScanPlan.of(stored("t"), stored("t").latest(), List.of(), Filter.ALL);
    List<TabletPartition> tablets = plan.scans().stream().map(TabletPartition::new).toList();

    assertThat(new TaskShares(tablets.subList(0, 40), 8).areSmallAndEven()).isTrue();
    assertThat(new TaskShares(tablets, 8).areSmallAndEven()).isFalse();
    assertThat(new TaskShares(tablets, 2).areSmallAndEven()).isFalse();
  }
}
