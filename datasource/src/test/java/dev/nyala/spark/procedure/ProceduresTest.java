package dev.nyala.spark.procedure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.table.Pin;
import dev.nyala.spark.sql.SqlTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProceduresTest extends SqlTest {
  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY, v INT) PARTITION BY RANGE (PARTITION 0 <= VALUES < 10)",
        "INSERT INTO t VALUES (1, 1), (2, 2)");
  }

  @Test
  void addsAndDropsRangesInBothOfPrestosForms() {
    run(
        "CALL nyala.system.add_range_partition('%s.t', '{\"lower\": 10, \"upper\": 20}')"
            .formatted(namespace),
        "CALL nyala.system.add_range_partition('%s', 't', '{\"lower\": 20, \"upper\": null}')"
            .formatted(namespace),
        "CALL system.DROP_RANGE_PARTITION(range => '{\"lower\": 0, \"upper\": 10}', table => 't')");

    assertThat(rows("SHOW RANGE PARTITIONS t"))
        .containsExactly("10 <= VALUES < 20", "20 <= VALUES");
  }

  @Test
  void namesATableAsAQueryWould() {
    for (String name :
        List.of(
            "t", " T ", namespace + ".t", "nyala." + namespace + ".t", "`" + namespace + "`.`t`")) {
      assertThat(column("CALL system.history('%s')".formatted(name), "version"))
          .as(name)
          .containsExactly("0", "1");
    }
  }

  @Test
  void rollsBackToAVersionOfTheHistory() {
    run("CACHE TABLE t", "UPDATE t SET v = 0", "DELETE FROM t WHERE k = 1");

    assertThat(column("CALL system.rollback('t', 1)", "rows")).containsExactly("2");

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|1", "2|2");
    assertThat(column("CALL system.history('t')", "operation"))
        .containsSubsequence("create", "update", "delete", "rollback");
    run("UNCACHE TABLE t");
  }

  @Test
  void compactsToOneFile() {
    run("INSERT INTO t VALUES (3, 3)");

    assertThat(column("CALL system.compact('t')", "files_after")).containsExactly("1");
    assertThat(rows("SELECT sum(v) FROM t")).containsExactly("6");
  }

  @Test
  void expiresAllButPinnedVersions() {
    stored("t").pin("audit", 1);
    run("UPDATE t SET v = 0", "CALL system.expire('t')");
    assertThat(rows("SELECT count(*) FROM t VERSION AS OF 0")).containsExactly("0");

    run("CALL system.expire(table => 't', older_than => current_timestamp() + INTERVAL 1 SECOND)");
    assertRefused("SELECT * FROM t VERSION AS OF 0", "no longer has version 0");
    assertThat(rows("SELECT sum(v) FROM t VERSION AS OF 1")).containsExactly("3");
    assertThat(column("CALL system.pins('t')", "name")).containsExactly("audit");

    run("CALL system.release_pin('t', 'audit')");
    assertRefused("SELECT * FROM t VERSION AS OF 1", "no longer has version 1");
    assertRefused("CALL system.release_pin('t', 'audit')", "no pin 'audit'");
  }

  @Test
  void undrops() {
    run("DROP TABLE t", "CALL system.undrop('t')");

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|1", "2|2");
  }

  @Test
  void explainRunsNothing() {
    run("EXPLAIN CALL system.rollback('t', 0)");

    assertThat(rows("SELECT count(*) FROM t")).containsExactly("2");
  }

  @Test
  void explainsWrongCalls() {
    assertThatThrownBy(() -> run("CALL system.optimize('t')"))
        .hasStackTraceContaining("compact, drop_range_partition");
    assertRefused("CALL system.compact(NULL)", "'table' of compact is NULL");
    assertRefused("CALL system.compact('tt')", "tt");
    assertRefused("CALL system.rollback('t', 99)", "no version 99");
    assertRefused("CALL system.add_range_partition('t', '[]')", "names no range");
  }

  @Test
  void listsAPinThatNeverLapses() {
    stored("t")
        .commit(
            "pin",
            edit -> {
              edit.setPin(new Pin("exchange", 1, Pin.UNTIL_FINISHED));
              return true;
            });

    assertThat(rows("CALL system.pins('t')")).containsExactly("exchange|1|null");
  }

  @Test
  void balancingNeedsRangeColumnsBeforeAnyRowIsReplaced() {
    assertRefused(
        "REPLACE TABLE t TBLPROPERTIES (primary_key = 'k', range_target_rows = 5) AS SELECT 9 AS k",
        "range_target_rows");

    assertThat(rows("SELECT count(*) FROM t")).containsExactly("2");
  }
}
