package dev.nyala.spark.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.spark.ConnectorTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregatePushdownTest extends ConnectorTest {
  private void load(String query) {
    spark.sql(query).createOrReplaceTempView("plain");
    run(
        "CREATE TABLE t CLUSTERED BY (k) INTO 2 BUCKETS TBLPROPERTIES (primary_key = 'k') AS SELECT * FROM plain");
  }

  /** The query names its table {@code $}. */
  private void assertPushed(String query, boolean pushed) {
    Dataset<Row> ours = spark.sql(query.replace("$", "t"));
    Dataset<Row> sparks = spark.sql(query.replace("$", "plain"));
    assertThat(rows(ours)).as(query).isEqualTo(rows(sparks));
    assertThat(plan(ours).contains("PushedAggregation")).as(query).isEqualTo(pushed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DECIMAL(12,2)", "DECIMAL(15,2)", "DOUBLE"})
  void pricingSummaryAndRevenueAreComputedInTheTablets(String money) {
    // Quarters keep sums of doubles exact in any order.
    load(
        """
        SELECT id AS k, char(65 + id %% 3) AS flag, IF(id %% 11 = 0, NULL, repeat('status', int(id %% 3))) AS status, CAST(id %% 50 AS %s) AS quantity,
          CAST(id * 12345.25 AS %1$s) AS price, CAST(id %% 3 / 4 AS %1$s) AS discount, CAST(nullif(id %% 5, 0) / 4 AS %1$s) AS tax
        FROM range(20000)
        """
            .formatted(money));

    assertPushed(
        """
        SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)), sum(price * (1 - discount) * (1 + tax)),
          avg(quantity), avg(price), avg(tax), count(*), count(tax), min(price * discount), max(status)
        FROM $ WHERE k <= 19000 GROUP BY flag, status
        """,
        true);
    assertPushed(
        "SELECT sum(price * discount) FROM $ WHERE discount BETWEEN 0.25 AND 0.5 AND quantity < 24",
        true);
  }

  @Test
  void sumsMayExceedTheirInputsType() {
    load(
        "SELECT id AS k, 2147483647 AS i, -9.99 AS d, 999999999999999999BD AS big, CAST(id AS DECIMAL(30,0)) * 1e25BD AS wide FROM range(300)");

    assertPushed("SELECT k > 0, sum(i) FROM $ GROUP BY k > 0", false);
    assertPushed(
        "SELECT sum(i), avg(i), sum(d), sum(big), sum(big * big * -0.0), count(*), min(i) FROM $",
        true);
    assertPushed(
        "SELECT sum(big * 1000), min(big * k), max(big * k), sum(wide), min(wide), max(wide), sum(i + k), max(i * 0.5D) FROM $ GROUP BY d",
        true);
  }

  @Test
  void overflowIsWhatSparkMakesOfIt() {
    load(
        "SELECT id AS k, 9223372036854775807 AS l, 2147483647 AS i, CAST(repeat('9', 38) AS DECIMAL(38,0)) AS d FROM range(5)");

    assertRefused("SELECT sum(l) FROM t", "ARITHMETIC_OVERFLOW");
    assertRefused("SELECT sum(i + 1) FROM t", "ARITHMETIC_OVERFLOW");
    assertRefused("SELECT count(l * 2) FROM t", "ARITHMETIC_OVERFLOW");
    assertRefused("SELECT max(d * 2) FROM t", "NUMERIC_VALUE_OUT_OF_RANGE");
    assertPushed("SELECT try_sum(l), try_sum(d) FROM $", true);
    assertPushed("SELECT avg(l) FROM $", false);
    spark.conf().set("spark.sql.ansi.enabled", false);
    assertPushed("SELECT sum(l), sum(d) FROM $", true);
    assertPushed("SELECT sum(i + 1) FROM $", false);
  }

  @Test
  void whatWouldRoundStaysWithSpark() {
    load("SELECT id AS k, float(id) AS f, CAST(id / 7 AS DECIMAL(30,10)) AS d FROM range(100)");

    assertPushed("SELECT sum(f) FROM $", false);
    assertPushed("SELECT sum(d * d) FROM $", false);
    assertPushed("SELECT sum(k / 4) FROM $", false);
    assertPushed("SELECT sum(DISTINCT d) FROM $", false);
  }

  @Test
  void noRowsCountAsZero() {
    load("SELECT id AS k, id AS v FROM range(10)");

    assertPushed("SELECT count(*), count(v), sum(v), max(v) FROM $ WHERE k > 100", true);
    assertPushed("SELECT count(*), sum(v) FROM $ WHERE v > 100", true);
    assertPushed("SELECT v, count(*) FROM $ WHERE v > 100 GROUP BY v", true);
  }

  @Test
  void moreGroupsThanMemoryHoldsAreHandedOverInRounds() {
    load(
        "SELECT id AS k, concat('a long group name ', id % 170000, repeat('.', 300)) AS g, nullif(id % 2, 0) AS h FROM range(200000)");

    assertPushed(
        "SELECT count(*), sum(hash(g, h, n, s)) FROM (SELECT g, h, count(*) AS n, sum(k) AS s FROM $ GROUP BY g, h)",
        true);
  }

  @Test
  void fewGroupsAreSortedWithNoFurtherShuffle() {
    load("SELECT id AS k, id % 7 AS few, id % 100000 AS many FROM range(280000)");
    Dataset<Row> few =
        spark.sql("SELECT few, count(*) FROM t GROUP BY few HAVING few > 3 ORDER BY few DESC");
    Dataset<Row> many = spark.sql("SELECT many, count(*) FROM t GROUP BY many ORDER BY many");

    assertThat(
            jobs(
                () ->
                    assertThat(few.collectAsList())
                        .map(ConnectorTest::text)
                        .containsExactly("6|40000", "5|40000", "4|40000")))
        .isEqualTo(2);
    assertThat(jobs(many::collectAsList)).isGreaterThan(2);
  }

  @Test
  void aSmallAggregationNeedsNoShuffle() {
    load("SELECT id AS k, id % 3 AS few FROM range(3000)");

    assertThat(
            jobs(
                () ->
                    assertThat(
                            spark
                                .sql("SELECT few, max(k) FROM t GROUP BY few ORDER BY few DESC")
                                .collectAsList())
                        .map(ConnectorTest::text)
                        .containsExactly("2|2999", "1|2998", "0|2997")))
        .isEqualTo(1);
    assertPushed("SELECT max(k) FROM $ UNION ALL SELECT min(k) FROM $ GROUP BY few", true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"JOIN range(5000) AS r(n)", "LATERAL VIEW explode(sequence(0, top)) AS n"})
  void workThatGrowsFromASmallAggregationIsStillSharedOut(String growth) {
    load("SELECT id AS k, id % 3 AS few FROM range(3000)");

    Dataset<Row> query =
        spark.sql(
            "SELECT n, sum(top) FROM (SELECT max(k) AS top FROM t GROUP BY few) %s GROUP BY n"
                .formatted(growth));

    assertThat(query.queryExecution().executedPlan().toString())
        .contains("partial_0")
        .doesNotContain("Coalesce 1");
  }

  @Test
  void aWindowDoesNotHideThatTheGroupsGrow() {
    load("SELECT id AS k, id % 3 AS few FROM range(3000)");
    Dataset<Row> query =
        spark.sql(
            """
            SELECT explode(sequence(0, r)) FROM (SELECT rank() OVER (PARTITION BY few % 2 ORDER BY top) AS r
              FROM (SELECT few, max(k) AS top FROM t GROUP BY few))""");

    assertThat(query.queryExecution().executedPlan().toString())
        .contains("partial_0")
        .doesNotContain("Coalesce 1");
  }

  @Test
  void smallTabletsShareTasks() {
    run(
        "CREATE TABLE t CLUSTERED BY (k) INTO 21 BUCKETS TBLPROPERTIES (primary_key = 'k') AS SELECT id AS k, id % 2 AS v FROM range(300000)");
    Dataset<Row> query = spark.sql("SELECT v, count(*), max(k) FROM t GROUP BY v");

    assertThat(query.collectAsList())
        .map(ConnectorTest::text)
        .containsExactlyInAnyOrder("0|150000|299998", "1|150000|299999");
    SparkPlan plan = query.queryExecution().executedPlan();
    assertThat(plan.toString()).contains("Coalesce 2");
    assertThat(scanOf(plan).metrics().apply("rowsRead").value()).isEqualTo(300_000);
    assertThat(rows("SELECT count(*), max(v) FROM t WHERE k < 0 AND k > 0"))
        .containsExactly("0|null");
    assertThat(rows("SELECT v, count(*) FROM t WHERE k < -5 GROUP BY v")).isEmpty();
  }

  @Test
  void countsAndKeyExtremesComeFromTheLog() {
    load("SELECT id - 5 AS k FROM range(100)");

    assertThat(
            jobs(
                () ->
                    assertThat(rows("SELECT count(*), min(k), max(k) FROM t"))
                        .containsExactly("100|-5|94")))
        .isZero();
    assertThat(jobs(() -> assertThat(read().load().count()).isEqualTo(100))).isZero();
  }

  @Test
  void tryAvgOfWideDecimalsGivesNullOnOverflow() {
    load("SELECT id AS k, CAST(9e37BD AS DECIMAL(38,0)) AS d FROM range(2)");

    assertThat(rows("SELECT try_avg(d) FROM t")).containsExactly("null");
  }
}
