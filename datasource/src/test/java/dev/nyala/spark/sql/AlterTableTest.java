package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlterTableTest extends SqlTest {
  @BeforeEach
  void createTable() {
    run(
        """
        CREATE TABLE t (k INT, s STRING, n INT DEFAULT 1, PRIMARY KEY (k, s))
        PARTITION BY HASH (k) PARTITIONS 2, HASH (s) PARTITIONS 2, RANGE (k) (PARTITION 0 <= VALUES < 10)""",
        "INSERT INTO t VALUES (1, 'a', 5)");
  }

  @Test
  void addsAndDropsRangesInOneCommit() {
    long version = stored("t").latest().version();

    run(
        """
        ALTER TABLE t ADD RANGE PARTITION 9 < VALUES <= 19 HASH (k) PARTITIONS 3 HASH (s) PARTITIONS 2 SEED 5,
          ADD IF NOT EXISTS RANGE PARTITION 0 <= VALUES < 10, DROP IF EXISTS RANGE PARTITION VALUE = 99,
          ADD RANGE PARTITION VALUE = 20, DROP RANGE PARTITION -1 < VALUES <= 9""");

    assertThat(stored("t").latest().version()).isEqualTo(version + 1);
    assertThat(rows("SELECT * FROM t")).isEmpty();
    assertThat(rows("SHOW HASH SCHEMA t"))
        .containsExactly(
            "10 <= VALUES < 20|HASH (`k`) PARTITIONS 3 HASH (`s`) PARTITIONS 2 SEED 5",
            "VALUE = 20|HASH (`k`) PARTITIONS 2 HASH (`s`) PARTITIONS 2");
  }

  @Test
  void aBadStepUndoesTheGoodOnes() {
    assertRefused(
        "ALTER TABLE t ADD RANGE PARTITION VALUE = 50, ADD RANGE PARTITION VALUE = 5",
        namespace + ".t");

    assertThat(rows("SHOW RANGE PARTITIONS t")).containsExactly("0 <= VALUES < 10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(k TIMESTAMP PRIMARY KEY) PARTITION BY RANGE (PARTITION VALUES <= '1582-10-10', PARTITION '2024-03-10 02:30' <= VALUES)",
        "(k BINARY, d DECIMAL(20,2), PRIMARY KEY (k, d)) PARTITION BY RANGE (PARTITION X'00' < VALUES <= (X'FF', -0.5))",
        "(k STRING PRIMARY KEY) PARTITION BY RANGE (PARTITION 'it\\'s' < VALUES <= 'z\\\\', PARTITION VALUE = '😀')",
        "(k BIGINT PRIMARY KEY) PARTITION BY RANGE (PARTITION -9223372036854775808 <= VALUES < 0)",
        "(k INT PRIMARY KEY) PARTITION BY HASH PARTITIONS 2"
      })
  void dropTakesRangesAsTheyAreShown(String definition) {
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    run("CREATE TABLE u " + definition);
    List<String> ranges = rows("SHOW RANGE PARTITIONS u");

    ranges.forEach(range -> run("ALTER TABLE u DROP RANGE PARTITION " + range));

    assertThat(ranges).isNotEmpty();
    assertThat(rows("SHOW RANGE PARTITIONS u")).isEmpty();
  }

  @Test
  void changesColumnsAsImpalaDoes() {
    run(
        "ALTER TABLE t ADD IF NOT EXISTS COLUMNS (n STRING NULL, c STRING NOT NULL DEFAULT 'x' ENCODING PLAIN_ENCODING)",
        "ALTER TABLE t CHANGE n total BIGINT COMMENT 'renamed'",
        "ALTER TABLE t ALTER COLUMN total SET DEFAULT 2 + 2 COMPRESSION ZLIB",
        "ALTER TABLE t ALTER c SET COMMENT 'added'",
        "ALTER TABLE t ADD COLUMN gone INT NULL",
        "ALTER TABLE t DROP gone",
        "INSERT INTO t (k, s) VALUES (2, 'b')");

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|a|5|x", "2|b|4|x");
    assertThat(rows("SHOW CREATE TABLE t").get(0))
        .contains(
            "`total` BIGINT COMPRESSION ZLIB DEFAULT 4 COMMENT 'renamed'",
            "`c` STRING NOT NULL ENCODING PLAIN_ENCODING DEFAULT 'x' COMMENT 'added'");
    assertRefused("ALTER TABLE t ADD COLUMN z INT PRIMARY KEY", "Key columns cannot be added");
    assertRefused("ALTER TABLE t CHANGE missing other INT", "no column 'missing'");
  }

  @Test
  void setsAndUnsetsAutomaticRanges() {
    run(
        "ALTER TABLE t SET RANGE EVERY 100 START 50",
        "INSERT INTO t VALUES (20, 'a', 0), (160, 'a', 0)");
    assertThat(rows("SHOW RANGE PARTITIONS t"))
        .containsExactly("0 <= VALUES < 10", "10 <= VALUES < 50", "150 <= VALUES < 250");

    run("ALTER TABLE t UNSET RANGE EVERY");
    assertRefused("INSERT INTO t VALUES (1000, 'a', 0)", "1000");
  }

  @Test
  void aCachedTableFollowsADroppedRange() {
    run("CACHE TABLE t", "ALTER TABLE t DROP RANGE PARTITION 0 <= VALUES < 10");

    assertThat(rows("SELECT * FROM t")).isEmpty();
    run("UNCACHE TABLE t");
  }

  @Test
  void tableStatsAgreeWithTheRows() {
    run("INSERT INTO t SELECT id % 10, string(id), 0 FROM range(100)");

    List<String> stats =
        spark
            .sql("SHOW TABLE STATS t")
            .selectExpr("concat(tablet, '|', rows)")
            .as(org.apache.spark.sql.Encoders.STRING())
            .collectAsList();

    assertThat(stats)
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(rows("SELECT _tablet, count(*) FROM t GROUP BY 1"));
    assertThat(column("SHOW TABLE STATS t", "hash_buckets"))
        .containsExactly("ArraySeq(0, 0)", "ArraySeq(0, 1)", "ArraySeq(1, 0)", "ArraySeq(1, 1)");
  }

  @Test
  void showPartitionsNamesValuesAsHiveDoes() {
    run(
        "CREATE TABLE u (country STRING, day DATE, PRIMARY KEY (country, day)) PARTITION BY RANGE EVERY VALUE",
        "INSERT INTO u VALUES ('a/b', DATE '2024-01-01'), ('DE', DATE '2024-01-01'), ('DE', DATE '2024-01-02')");

    assertThat(column("SHOW PARTITIONS u", "partition"))
        .containsExactly(
            "country=DE/day=2024-01-01",
            "country=DE/day=2024-01-02",
            "country=a%2Fb/day=2024-01-01");
    assertThat(column("SHOW PARTITIONS u PARTITION (country = 'DE')", "rows"))
        .containsExactly("1", "1");
  }
}
