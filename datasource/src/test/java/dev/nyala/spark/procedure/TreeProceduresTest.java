package dev.nyala.spark.procedure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.spark.sql.SqlTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TreeProceduresTest extends SqlTest {
  private static final String BY_VALUE =
      "(code STRING, day DATE, v INT, note STRING DEFAULT 'none', PRIMARY KEY (code, day)) PARTITION BY RANGE EVERY VALUE";

  @TempDir Path tree;

  private List<String> archived(String columns) {
    return rows("SELECT %s FROM parquet.`%s`".formatted(columns, tree));
  }

  @Test
  void exportAndImportKeepOddValues() {
    run(
        "CREATE TABLE t " + BY_VALUE,
        "CREATE TABLE u " + BY_VALUE,
        "INSERT INTO t SELECT explode(array('007', '', 'a/b=c', '100%', 'x: y', 'it\\'s', '1.50')), DATE '0001-01-01', 1, NULL",
        "CALL system.export_ranges('t', '%s')".formatted(tree),
        "CALL system.export_ranges('t', '%s')".formatted(tree),
        "CALL system.import_tree('u', '%s')".formatted(tree));

    assertThat(tree.resolve("code=a%2Fb%3Dc/day=0001-01-01")).isNotEmptyDirectory();
    assertThat(rows("SELECT * FROM u"))
        .hasSize(7)
        .containsExactlyInAnyOrderElementsOf(rows("SELECT * FROM t"));
  }

  @Test
  void importsTextFilesWithDefaultsAndAnOperation() throws IOException {
    run("CREATE TABLE t " + BY_VALUE);
    Path file = Files.createDirectories(tree.resolve("code=01/day=2024-01-01")).resolve("rows.csv");
    String call = "CALL system.import_tree('t', '" + tree + "', format => 'CSV'%s)";
    Files.writeString(file, "V\n1\n");
    run(call.formatted(""));
    Files.writeString(file, "V\n2\n");

    assertRefused(call.formatted(""), "upsert");
    run(call.formatted(", operation => 'upsert'"));

    assertThat(rows("SELECT * FROM t")).containsExactly("01|2024-01-01|2|none");
  }

  @Test
  void dropsWholeRangesBeforeABoundAfterExportingThem() {
    run(
        "CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT) PARTITION BY HASH PARTITIONS 2, RANGE EVERY 10",
        "INSERT INTO t SELECT id, id * 2 FROM range(50)");

    assertThat(rows("CALL system.drop_ranges('t', 25, '%s')".formatted(tree)))
        .containsExactly("0 <= VALUES < 10|10", "10 <= VALUES < 20|10");
    run("CALL system.drop_ranges(table => 't', before => '30', export_to => '%s')".formatted(tree));
    assertThat(rows("CALL system.drop_ranges('t', 30, '%s')".formatted(tree))).isEmpty();
    run("CALL system.drop_ranges('t', 40)");

    assertThat(archived("count(*), max(k), sum(v)")).containsExactly("30|29|870");
    assertThat(rows("SELECT min(k), count(*) FROM t")).containsExactly("40|10");
  }

  @Test
  void aBoundMayBeATuple() {
    run(
        "CREATE TABLE t " + BY_VALUE,
        "INSERT INTO t (code, day) VALUES ('a', DATE '2024-01-01'), ('a', DATE '2024-01-02'), ('b', DATE '2024-01-01')",
        "CALL system.drop_ranges('t', ('a', '2024-01-02'), '%s', partition_by => 'day')"
            .formatted(tree));

    assertThat(tree.resolve("day=2024-01-01")).isNotEmptyDirectory();
    assertThat(archived("code, day")).containsExactly("a|2024-01-01");
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("2");
  }

  @Test
  void aWriteDuringTheExportKeepsTheRangesAndUndoesTheExport() throws IOException {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY) PARTITION BY RANGE EVERY 10",
        "INSERT INTO t VALUES (1), (11)");
    StoredTable table = stored("t");
    RangeWindow window = RangeWindow.between(table.latest(), List.of(), List.of(10));
    TreeExport export = new TreeExport(spark, target("t"), window, tree.toString());
    run("INSERT INTO t VALUES (2)");

    assertThatThrownBy(() -> export.move(Optional.empty()))
        .isInstanceOf(WriteConflictException.class);

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2", "11");
    assertThat(tree).isEmptyDirectory();
  }

  @Test
  void aFailedExportDropsNothing() throws IOException {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY) PARTITION BY RANGE EVERY 10",
        "INSERT INTO t VALUES (1)");
    Path file = Files.createFile(tree.resolve("file"));

    assertRefused("CALL system.drop_ranges('t', 10, '%s')".formatted(file), file.toString());

    assertThat(rows("SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void rowsAreNeverExportedTwiceUnderOtherBounds() {
    String drop = "CALL system.drop_ranges('t', 10, '%s')".formatted(tree);
    run(
        "CREATE TABLE t (k INT PRIMARY KEY) PARTITION BY RANGE EVERY 10",
        "INSERT INTO t VALUES (1), (11), (17)",
        drop,
        "INSERT INTO t VALUES (2)",
        drop,
        "CALL system.export_ranges('t', '%s')".formatted(tree),
        "ALTER TABLE t SPLIT RANGE PARTITION AT (15)");

    assertRefused(
        "CALL system.drop_ranges('t', 20, '%s')".formatted(tree),
        "could appear twice",
        "Remove _nyala-");

    assertThat(archived("k")).containsExactlyInAnyOrder("1", "2", "11", "17");
    assertThat(rows("SELECT k FROM t")).containsExactlyInAnyOrder("11", "17");
  }

  @Test
  void theSlowerOfTwoDropsLeavesTheOthersExport() throws IOException {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY) PARTITION BY RANGE EVERY 10",
        "INSERT INTO t VALUES (1), (11)");
    RangeWindow window = RangeWindow.between(stored("t").latest(), List.of(), List.of(10));
    TreeExport slower = new TreeExport(spark, target("t"), window, tree.toString());
    run("CALL system.drop_ranges('t', 10, '%s')".formatted(tree));

    assertThatThrownBy(() -> slower.move(Optional.empty()))
        .isInstanceOf(WriteConflictException.class);

    assertThat(archived("k")).containsExactly("1");
  }

  @Test
  void emptyTextIsAValueLikeAnyOther() {
    run(
        "CREATE TABLE t (c STRING, k INT, PRIMARY KEY (c, k)) PARTITION BY RANGE (c) EVERY VALUE",
        "INSERT INTO t VALUES ('', 1), ('a', 2)",
        "CALL system.export_ranges('t', '%s')".formatted(tree));

    assertThat(tree.resolve("c=a")).isNotEmptyDirectory();
    assertThat(column("SHOW PARTITIONS t", "partition"))
        .containsExactly("c=__HIVE_DEFAULT_PARTITION__", "c=a");
  }
}
