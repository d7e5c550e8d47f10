package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableShape;
import java.util.List;
import org.junit.jupiter.api.Test;

class HivePartitionsTest extends ConnectorTest {
  private void createByCountryAndDay() {
    run(
        "CREATE TABLE t (k INT, country STRING, day DATE) PARTITIONED BY (country, day) CLUSTERED BY (k) INTO 2 BUCKETS"
            + " TBLPROPERTIES (primary_key = 'country,day,k')",
        "INSERT INTO t PARTITION (country = 'fr', day = '2024-01-01') VALUES (1), (2)",
        "INSERT INTO t PARTITION (country = 'fr', day) VALUES (3, DATE'2024-01-02')",
        "INSERT INTO t VALUES (4, 'de', DATE'2024-01-01')");
  }

  private List<String> ranges() {
    TableShape shape = stored("t").latest().shape();
    return shape.layout().entries().stream()
        .map(entry -> RangeText.sql(shape.definition(), entry.range()))
        .toList();
  }

  @Test
  void partitionsAreAddedTruncatedAndDropped() {
    createByCountryAndDay();
    assertThat(stored("t").latest().layout().tabletCount()).isEqualTo(6);

    run(
        "ALTER TABLE t ADD IF NOT EXISTS PARTITION (country = 'de', day = '2024-01-01') PARTITION (country = 'it', day = '2024-01-01')",
        "ALTER TABLE t DROP IF EXISTS PARTITION (country = 'fr', day = '2024-01-01'), PARTITION (country = 'es', day = '2024-01-01')",
        "TRUNCATE TABLE t PARTITION (country = 'de')");

    assertThat(ranges()).hasSize(3);
    assertThat(rows("SELECT k FROM t")).containsExactly("3");
    assertRefused(
        "ALTER TABLE t ADD PARTITION (country = 'it', day = '2024-01-01')",
        "PARTITIONS_ALREADY_EXIST");
    assertRefused(
        "ALTER TABLE t DROP PARTITION (country = 'es', day = '2024-01-01')",
        "PARTITIONS_NOT_FOUND");
  }

  @Test
  void aStaticOverwriteEmptiesWhatItNames() {
    createByCountryAndDay();

    run("INSERT OVERWRITE t PARTITION (country = 'fr', day) VALUES (5, DATE'2024-01-02')");

    assertThat(rows("SELECT k FROM t")).containsExactly("4", "5");
  }

  @Test
  void aDynamicOverwriteEmptiesWhatItTouches() throws Exception {
    createByCountryAndDay();
    spark.conf().set("spark.sql.sources.partitionOverwriteMode", "dynamic");

    run("INSERT OVERWRITE t PARTITION (country = 'fr', day) VALUES (5, DATE'2024-01-02')");
    values("k, country, day", "(6, 'de', DATE'2024-01-01')").writeTo("t").overwritePartitions();

    assertThat(rows("SELECT k FROM t")).containsExactly("1", "2", "5", "6");
  }

  @Test
  void timeTransformsAreIntervalsInTheTablesZoneWhateverTheSessions() {
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    run(
        "CREATE TABLE t (ts TIMESTAMP) PARTITIONED BY (days(ts)) TBLPROPERTIES (primary_key = 'ts')",
        "INSERT INTO t VALUES (TIMESTAMP'2024-03-10 01:30:00'), (TIMESTAMP'2024-03-10 03:30:00'), (TIMESTAMP'2024-03-10 17:00:00')");
    String query = "SELECT unix_seconds(ts), _tablet FROM t";
    List<String> inLosAngeles = rows(query);
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");

    assertThat(rows(query))
        .isEqualTo(inLosAngeles)
        .containsExactly("1710063000|0-0", "1710066600|0-0", "1710115200|1-0");
    assertThat(rows("DESCRIBE t")).contains("Part 0|days(ts)|");
  }

  @Test
  void hoursAreIntervalsToo() {
    run(
        "CREATE TABLE t (ts TIMESTAMP) PARTITIONED BY (hours(ts)) TBLPROPERTIES (primary_key = 'ts')",
        "INSERT INTO t VALUES (TIMESTAMP'2024-03-10 01:00:00Z'), (TIMESTAMP'2024-03-10 01:59:59Z'), (TIMESTAMP'2024-03-10 02:00:00Z')");

    assertThat(rows("SELECT _tablet FROM t")).containsExactly("0-0", "0-0", "1-0");
    assertThat(rows("DESCRIBE t")).contains("Part 0|hours(ts)|");
  }

  @Test
  void oneValueDoesNotDropAWiderRange() {
    run(
        "CREATE TABLE t (day DATE) PARTITIONED BY (months(day)) TBLPROPERTIES (primary_key = 'day')",
        "INSERT INTO t VALUES (DATE'2024-01-15')",
        "ALTER TABLE t ADD PARTITION (day = '2024-02-01')");

    assertThat(ranges()).hasSize(2).last().asString().contains("2024-02-01", "2024-03-01");
    assertRefused(
        "ALTER TABLE t DROP PARTITION (day = '2024-01-01')",
        "default.t",
        "DROP RANGE PARTITION",
        "2024-02-01");
  }

  @Test
  void aStrictTableNeedsAPartitionFilter() {
    createByCountryAndDay();
    run("ALTER TABLE t SET TBLPROPERTIES (require_partition_filter = true)");

    assertRefused("SELECT * FROM t", "default.t", "country or day", "require_partition_filter");
    assertRefused("SELECT sum(k) FROM t WHERE country = 'fr' OR k = 1", "require_partition_filter");
    assertThat(rows("SELECT k FROM t WHERE country = 'de'")).containsExactly("4");
    assertThat(rows("SELECT sum(k) FROM t WHERE year(day) = 2024")).containsExactly("10");
  }
}
