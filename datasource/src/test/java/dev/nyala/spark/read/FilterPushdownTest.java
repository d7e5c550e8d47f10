package dev.nyala.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.spark.ConnectorTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterPushdownTest extends ConnectorTest {
  private List<String> keysWhere(String condition) {
    Dataset<Row> query = spark.sql("SELECT k FROM t WHERE " + condition);
    assertThat(query.queryExecution().optimizedPlan().toString())
        .as("left for Spark")
        .doesNotContain("Filter");
    return rows(query);
  }

  @ParameterizedTest
  @CsvSource({
    "TINYINT, -128, 127",
    "INT, -2147483648, 2147483647",
    "BIGINT, -9223372036854775808, 9223372036854775807"
  })
  void boundsOnAPrefixOfTheKeyAreInclusiveWhereTheyShouldBe(String type, long min, long max) {
    run(
        """
        CREATE TABLE t (k %s, b INT) TBLPROPERTIES (primary_key = 'k,b', partition_by_range_columns = 'k',
          range_partitions = '[{"lower": null, "upper": 10}, {"lower": 10, "upper": null}]')
        """
            .formatted(type),
        "INSERT INTO t VALUES (9, 0), (10, 0), (10, 5), (%d, 0), (%d, 0), (%2$d, 5)"
            .formatted(min, max));

    assertThat(keysWhere("k <= 10 AND b < 5")).containsExactlyInAnyOrder("" + min, "9", "10");
    assertThat(keysWhere("k <= " + min + " AND b < 5")).containsExactly("" + min);
    assertThat(keysWhere("k >= " + max + " AND b < 5")).containsExactly("" + max);
  }

  @Test
  void aFilterNeverRevivesAnOldRow() {
    run(
        "CREATE TABLE t TBLPROPERTIES (primary_key = 'k') AS SELECT id AS k, 'old' AS v FROM range(10)");
    write(values("k, v", "(1, 'new')")).option("operation", "upsert").save();
    write(values("k", "(2)")).option("operation", "delete").save();
    spark
        .range(2)
        .selectExpr("id", "IF(id = 0, 'old', 'other') AS v")
        .createOrReplaceTempView("wanted");
    Dataset<Row> joined =
        spark.sql(
            "SELECT /*+ BROADCAST(w) */ k FROM t JOIN wanted w ON t.v = w.v WHERE w.id < 1 AND k < 3");

    assertThat(keysWhere("v = 'old' AND k < 3")).containsExactly("0");
    assertThat(rows(joined)).containsExactly("0");
  }

  @Test
  void negationKeepsThreeValuedLogic() {
    run(
        "CREATE TABLE t TBLPROPERTIES (primary_key = 'k') AS SELECT * FROM VALUES (0, NULL), (1, 1), (2, 2) AS r(k, v)");

    assertThat(keysWhere("NOT (v <=> 1)")).containsExactly("0", "2");
    assertThat(keysWhere("v NOT IN (1)")).containsExactly("2");
    assertThat(keysWhere("v NOT IN (1, NULL)")).isEmpty();
    assertThat(keysWhere("v IN (1, NULL) OR v IS NULL")).containsExactly("0", "1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nanAndSignedZeroCompareAsInSpark(boolean oneFile) {
    run(
        "CREATE TABLE t %s TBLPROPERTIES (primary_key = 'k') AS SELECT * FROM VALUES (0, -0.0D), (1, 1.0D), (2, double('NaN')), (3, NULL) AS r(k, d)"
            .formatted(oneFile ? "" : "PARTITIONED BY (k)"));

    assertThat(keysWhere("d = 0.0D")).containsExactly("0");
    assertThat(keysWhere("d = double('NaN')")).containsExactly("2");
    assertThat(keysWhere("d > 1e308")).containsExactly("2");
    assertThat(rows("SELECT min(d), max(d) FROM t")).containsExactly("-0.0|NaN");
  }

  @Test
  void textIsOrderedByItsUtf8Bytes() {
    String privateUse = Character.toString(0xE000);
    String supplementary = Character.toString(0x10000);
    String cut = "x".repeat(62) + "😀";
    run(
        """
        CREATE TABLE t (s STRING, k INT, copy STRING) TBLPROPERTIES (primary_key = 's', partition_by_range_columns = 's',
          range_partitions = '[{"lower": null, "upper": "%s"}, {"lower": "%1$s", "upper": null}]')
        """
            .formatted(supplementary),
        "INSERT INTO t SELECT s, k, s FROM VALUES ('%s', 0), ('%1$sz', 1), ('%s', 2), ('%s', 3) AS r(s, k)"
            .formatted(cut, privateUse, supplementary));

    assertThat(rows("SELECT k, _tablet FROM t"))
        .containsExactly("0|0-0", "1|0-0", "2|0-0", "3|1-0");
    assertThat(keysWhere("s > '" + privateUse + "'")).containsExactly("3");
    assertThat(keysWhere("copy > '" + cut + "' AND copy < 'y'")).containsExactly("1");
    assertThat(keysWhere("copy LIKE '" + cut + "%'")).containsExactly("0", "1");
    assertThat(rows("SELECT k FROM t WHERE copy < CAST(X'F0' AS STRING)"))
        .containsExactly("0", "1", "2");
  }

  @Test
  void aListOfKeysIsReadWithNoJob() {
    run(
        "CREATE TABLE t CLUSTERED BY (k) INTO 16 BUCKETS TBLPROPERTIES (primary_key = 'k,b') AS SELECT id % 500 AS k, id AS b FROM range(1000)");

    assertThat(
            jobs(
                () ->
                    assertThat(rows("SELECT b FROM t WHERE k IN (1, 2) AND b IN (1, 502, 3)"))
                        .containsExactly("1", "502")))
        .isZero();
    assertThat(
            jobs(
                () ->
                    assertThat(
                            rows(
                                "SELECT b + 1, k FROM t WHERE k = 1 AND b IN (1, 501) AND b % 2 = 1 LIMIT 9"))
                        .containsExactly("2|1", "502|1")))
        .isZero();
    assertThat(partitions(spark.sql("SELECT b FROM t WHERE k = 1 OR k = 2"))).isBetween(1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          ts;  year(ts) = 2023;                                  1
          ts;  year(ts) IN (2021, 2024);                         2
          ts;  NOT (year(ts) < 2023);                            2
          ts;  to_date(ts) = '2023-01-01';                       1
          ts;  to_date(ts) IN (DATE'2022-12-31', DATE'2024-01-01'); 2
          ntz; year(ntz) <= 2022;                                2
          day; year(day) = 2023 OR day < '2021-06-01';           2
          day; CAST(day AS STRING) = '2023-01-01';               1
          y;   CAST(y AS STRING) = '2023';                       1
          y;   CAST(y AS STRING) IN ('2022', '02023');           2
          y;   CAST(y AS STRING) <> '2023';                      4
          """)
  void pruningSeesThroughCastsAndDateFunctions(String column, String condition, int tablets) {
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    spark
        .sql(
            """
            SELECT ts, CAST(ts AS TIMESTAMP_NTZ) AS ntz, date(ts) AS day, year(ts) AS y FROM (
              SELECT explode(sequence(TIMESTAMP'2021-01-01', TIMESTAMP'2024-12-31', INTERVAL 6 HOURS)) AS ts)
            """)
        .createOrReplaceTempView("plain");
    run(
        "CREATE TABLE t PARTITIONED BY (%s) TBLPROPERTIES (primary_key = 'ts,ntz,day,y', partition_time_zone = 'Asia/Tokyo') AS SELECT * FROM plain"
            .formatted(column.equals("y") ? "y" : "years(" + column + ")"));
    Dataset<Row> query = spark.sql("SELECT * FROM t WHERE " + condition);

    assertThat(rows(query)).isNotEmpty().isEqualTo(rows("SELECT * FROM plain WHERE " + condition));
    assertThat(partitions(query)).isEqualTo(tablets);
  }

  @Test
  void aQueryKeepsTheZoneInWhichItWasWritten() {
    run(
        "CREATE TABLE t TBLPROPERTIES (primary_key = 'ts') AS SELECT TIMESTAMP'2023-12-31 20:00:00' AS ts");
    Dataset<Row> writtenInUtc = spark.sql("SELECT unix_seconds(ts) FROM t WHERE year(ts) = 2023");
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");

    assertThat(rows(writtenInUtc)).hasSize(1);
  }

  @Test
  void explainAndMetricsShowWhatWasRead() {
    run(
        "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (primary_key = 'p,k') AS SELECT id % 5 AS p, id AS k, hash(id) AS v FROM range(500000)");
    Dataset<Row> some = spark.sql("SELECT v FROM t WHERE p < 2 AND k < 100");
    Dataset<Row> all = spark.sql("SELECT v FROM t WHERE p < 2");

    assertThat(plan(some)).contains("tablets: 2 of 5", "PushedFilters: [p < 2, k < 100]");
    assertThat(
            List.of(
                metric(some, "tabletsRead"),
                metric(some, "tabletsTotal"),
                metric(some, "rowsRead")))
        .containsExactly(2L, 5L, 40L);
    assertThat(metric(some, "bytesRead")).isPositive().isLessThan(metric(all, "bytesRead") / 2);
  }

  private static long metric(Dataset<Row> query, String name) {
    Dataset<Row> fresh = query.select("*");
    fresh.queryExecution().toRdd().count();
    return fresh
        .queryExecution()
        .executedPlan()
        .collectLeaves()
        .head()
        .metrics()
        .apply(name)
        .value();
  }

  @Test
  void aLimitCountsOnlyLiveRows() {
    run(
        "CREATE TABLE t PARTITIONED BY (p) TBLPROPERTIES (primary_key = 'k,p') AS SELECT id AS k, id DIV 4 AS p, 0 AS v FROM range(1, 12)");
    write(values("k, p", "(1, 0)")).option("operation", "delete").save();
    write(values("k, p, v", "(2, 0, 1)")).option("operation", "upsert").save();
    Dataset<Row> top = spark.sql("SELECT k FROM t WHERE k <> 3 ORDER BY k LIMIT 2");

    assertThat(rows("SELECT k FROM t LIMIT 3")).hasSize(3);
    assertThat(partitions(spark.sql("SELECT k FROM t LIMIT 2"))).isOne();
    assertThat(rows("SELECT count(*), min(k), max(k) FROM t")).containsExactly("10|2|11");
    assertThat(rows(top)).containsExactly("2", "4");
    assertThat(plan(top)).contains("PushedTopN: 2");
    assertThat(rows("SELECT k FROM t ORDER BY k DESC LIMIT 1")).containsExactly("11");
    assertThat(rows("SELECT k FROM t ORDER BY k LIMIT 2 OFFSET 1")).containsExactly("3", "4");
  }
}
