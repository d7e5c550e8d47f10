package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The statements that move rows between ranges or tables. */
class ReshapeTest extends SqlTest {
  @BeforeEach
  void createTable() {
    run(
        """
        CREATE TABLE t (a INT, b STRING, v INT, PRIMARY KEY (a, b))
        PARTITION BY HASH (b) PARTITIONS 2, RANGE (PARTITION 0 <= VALUES < 10, PARTITION 10 <= VALUES < 20)""",
        "INSERT INTO t SELECT id % 20, string(id), id FROM range(100)");
  }

  private void assertRangesHold(String... rows) {
    assertThat(column("SHOW PARTITIONS t", "rows")).containsExactly(rows);
    assertThat(rows("SELECT sum(v), count(DISTINCT b) FROM t")).containsExactly("4950|100");
  }

  @Test
  void splitsMergesAndRehashes() {
    run("ALTER TABLE t SPLIT RANGE PARTITION AT (1 + 1), (15, '5')");
    assertRangesHold("10", "40", "27", "23");

    run("ALTER TABLE t MERGE RANGE PARTITIONS 2 <= VALUES < 20");
    assertRangesHold("10", "90");

    run("ALTER TABLE t ALTER RANGE PARTITION 2 <= VALUES < 20 HASH (a) PARTITIONS 5");
    assertRangesHold("10", "90");
    assertThat(rows("SHOW TABLE STATS t")).hasSize(7);
    assertThat(rows("SELECT v FROM t WHERE a = 17 AND b = '57'")).containsExactly("57");
  }

  @Test
  void refusesBoundsThatFitNoRange() {
    assertRefused("ALTER TABLE t SPLIT RANGE PARTITION AT (50)", namespace + ".t");
    assertRefused(
        "ALTER TABLE t ALTER RANGE PARTITION 1 <= VALUES < 10 HASH (a) PARTITIONS 5",
        namespace + ".t");

    assertRangesHold("50", "50");
  }

  @Test
  void exchangesRowsWithATwin() {
    run(
        "CREATE TABLE staging LIKE t",
        "CREATE TABLE IF NOT EXISTS staging LIKE t",
        "INSERT INTO staging VALUES (3, 'new', -1)");
    assertRefused("CREATE TABLE staging LIKE t", "exists");
    assertRefused(
        "ALTER TABLE t EXCHANGE RANGE PARTITION 10 <= VALUES < 20 WITH TABLE staging", "outside");

    run("ALTER TABLE t EXCHANGE RANGE PARTITION 0 <= VALUES < 10 WITH TABLE staging");

    assertThat(rows("SELECT * FROM t WHERE a < 10")).containsExactly("3|new|-1");
    assertThat(rows("SELECT count(*), max(a) FROM staging")).containsExactly("50|9");
  }

  @Test
  void balancesSkewedRowsAtCreationAndLater() {
    run(
        """
        CREATE TABLE skewed PRIMARY KEY (country, id) PARTITION BY RANGE TBLPROPERTIES (range_target_rows = 1000)
        AS SELECT if(id % 10 = 0, string(id % 70), 'US') AS country, id FROM range(5000)""");
    assertThat(column("SHOW PARTITIONS skewed", "rows").subList(0, 5))
        .allSatisfy(rows -> assertThat(Long.parseLong(rows)).isBetween(900L, 1100L));

    assertThat(column("CALL system.balance_ranges('skewed', 3000)", "rows")).hasSize(2);
    assertThat(column("CALL system.balance_ranges('skewed')", "rows")).hasSizeBetween(5, 6);
    assertRefused("CALL system.balance_ranges('t')", "target_rows");
  }
}
