package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.write.WriteReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataFrameWriteTest extends ConnectorTest {
  private void create() {
    write(values("k, a, b", "(1, 'a1', 10), (2, 'a2', 20)"))
        .option("primary_key", "k")
        .option("partition_by_hash_columns", "k")
        .option("partition_by_hash_buckets", 4)
        .save();
  }

  private List<String> table() {
    return rows(read().load());
  }

  @ParameterizedTest
  @EnumSource(SaveMode.class)
  void everyModeCreatesAMissingTable(SaveMode mode) {
    write(values("k, v", "(1, 'a')"))
        .option("PRIMARY_KEY", " k ")
        .option("comment", "mine")
        .mode(mode)
        .save();

    assertThat(table()).containsExactly("1|a");
    assertThat(stored("t").latest().definition().comment()).isEqualTo("mine");
  }

  @Test
  void modesOnAnExistingTable() {
    create();
    Dataset<Row> more = values("k, a, b", "(3, 'a3', 30)");

    assertThatThrownBy(() -> write(more).mode("error").save())
        .hasMessageContainingAll("default.t", "already exists", "append");
    write(more).mode("ignore").save();
    assertThat(table()).hasSize(2);
    write(more).save();
    assertThat(table()).hasSize(3);
    write(more).mode("overwrite").save();
    assertThat(table()).containsExactly("3|a3|30");
    assertThat(stored("t").latest().layout().tabletCount()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({
    "insert, 3, 1|a1|10 2|a2|20 3|x|null",
    "insert_ignore, 1 3, 1|a1|10 2|a2|20 3|x|null",
    "UPSERT, 1 3, 1|x|10 2|a2|20 3|x|null",
    "upsert_ignore, 1 3, 1|x|10 2|a2|20 3|x|null",
    "update, 1, 1|x|10 2|a2|20",
    "update-ignore, 1 3, 1|x|10 2|a2|20",
    "delete, 1, 2|a2|20",
    "delete_ignore, 1 3, 2|a2|20"
  })
  void operationsOnSomeColumns(String operation, String keys, String expected) {
    create();

    write(values("A, K", "('x', " + keys.replace(" ", "), ('x', ") + ")"))
        .option("operation", operation)
        .save();

    assertThat(String.join(" ", table())).isEqualTo(expected);
  }

  @Test
  void absentIsNotNull() {
    create();

    write(values("k, a", "(1, 'x')")).option("operation", "upsert").save();
    write(values("k, b", "(2, NULL)")).option("operation", "upsert").save();
    assertThat(table()).containsExactly("1|x|10", "2|a2|null");

    write(values("k, a, b", "(1, NULL, 11)"))
        .option("operation", "upsert")
        .option("ignoreNull", true)
        .save();
    Compaction.full(stored("t"), new SparkTaskRunner(spark));
    assertThat(table()).containsExactly("1|x|11", "2|a2|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"STRING", "VARCHAR(3)", "ARRAY<VARCHAR(3)>", "STRUCT<x: INT>"})
  void anUpsertByNameNeverErasesWhatItLeavesOut(String type) throws Exception {
    create();
    run("ALTER TABLE t ALTER COLUMN b SET DEFAULT 0", "ALTER TABLE t ADD COLUMN c " + type);

    try {
      values("k, a", "(1, 'x')").writeTo("t").option("operation", "upsert").append();
      assertThat(table()).contains("1|x|10|null");
    } catch (AnalysisException refusedBySpark40) {
      assertThat(spark.version()).startsWith("4.0");
      assertThat(table()).contains("1|a1|10|null");
    }
    values("k, a", "(2, 'y')")
        .selectExpr("k", "a", "CAST(NULL AS INT) AS b", "CAST(NULL AS " + type + ") AS c")
        .writeTo("t")
        .option("operation", "upsert")
        .append();
    assertThat(table()).contains("2|y|null|null");
  }

  @Test
  void rowsOfOneKeyApplyInInputOrderAcrossTasks() {
    Dataset<Row> rows = spark.range(0, 10_000, 1, 5).selectExpr("id % 3 AS k", "id AS v");

    write(rows).option("primary_key", "k").option("operation", "upsert").save();

    assertThat(table()).containsExactly("0|9999", "1|9997", "2|9998");
  }

  @Test
  void anOperationColumnMixesOperationsInOneCommit() {
    create();
    long before = stored("t").latest().version();

    write(
            values(
                "op, k, a, b",
                "('d', 1, NULL, NULL), (' Update', 2, 'u', 0), ('c', 3, 'c', 0), ('r', 3, 'r', 0), ('d', 9, NULL, NULL)"))
        .option("operationColumn", "op")
        .save();

    assertThat(table()).containsExactly("2|u|0", "3|r|0");
    assertThat(stored("t").at(before + 1).liveRows()).isEqualTo(2);
    assertThatThrownBy(
            () -> write(values("op, k", "('x', 1)")).option("operationColumn", "op").save())
        .hasMessageContainingAll("default.t", "'x'", "upsert", "Debezium");
  }

  @Test
  void badRowsAreSetAsideAndCounted() {
    create();
    String bad = directory.resolve("bad").toString();

    write(values("k, a", "(1, 'twice'), (NULL, 'keyless'), (3, 'good')"))
        .option("badRowsPath", bad)
        .save();

    assertThat(table()).containsExactly("1|a1|10", "2|a2|20", "3|good|null");
    assertThat(rows(spark.read().parquet(bad).select("a"))).containsExactly("keyless", "twice");
    assertThat(spark.conf().get(WriteReport.LAST_WRITE))
        .contains("\"rowsInserted\":1", "\"rowsRefused\":2");
  }

  @Test
  void mergeSchemaAddsColumnsWithTheRows() {
    create();
    Dataset<Row> wider = values("k, c", "(3, array(1.5))");

    assertThatThrownBy(() -> write(wider).save())
        .hasMessageContainingAll("default.t", "'c'", "mergeSchema");
    write(wider).option("mergeSchema", true).save();

    assertThat(rows("SELECT k, c[0] FROM t")).containsExactly("1|null", "2|null", "3|1.5");
  }

  @Test
  void typesAreAssignedAsInAnInsert() {
    run(
        "CREATE TABLE t (k INT, d DECIMAL(20,2), s STRUCT<a: BIGINT, b: STRING>) TBLPROPERTIES (primary_key = 'k')");
    spark.conf().set("spark.sql.ansi.enabled", false);

    write(values("k, d, s", "(1L, 2.5, named_struct('b', 'x', 'a', 1))")).save();

    assertThat(table()).containsExactly("1|2.50|[1,x]");
    assertThatThrownBy(() -> write(values("k", "('1')")).save())
        .hasMessageContainingAll("default.t", "'k'", "INT", "STRING", "Cast");
    assertThatThrownBy(() -> write(values("k", "(5000000000)")).save())
        .hasMessageContaining("5000000000");
    assertThatThrownBy(() -> write(values("k, s", "(2, named_struct('c', 1))")).save())
        .hasMessageContainingAll("'s'", "Cast");
    assertThat(table()).hasSize(1);
  }

  @Test
  void anEpochIsWrittenOnce() {
    create();
    for (int attempt = 0; attempt < 2; attempt++) {
      write(values("k", "(3)")).option("txnAppId", "job").option("txnVersion", 7).save();
    }

    assertThat(table()).hasSize(3);
  }

  @Test
  void rowsAtHandNeedNoJobAndALoadNeedsNoShuffle() {
    create();

    assertThat(jobs(() -> write(values("k, a", "(1, 'x')")).option("operation", "upsert").save()))
        .isZero();
    assertThat(
            jobs(() -> run("INSERT INTO t VALUES (5, 'e', 1)", "INSERT INTO t SELECT 6, 'f', 1")))
        .isZero();
    assertThat(jobs(() -> write(spark.range(10, 1000).selectExpr("int(id) AS k")).save())).isOne();
  }

  @Test
  void partitionByMakesARangeForEachValue() {
    write(values("day, k", "('a', 1), ('b', 2), ('b', 3)"))
        .option("primary_key", "day,k")
        .partitionBy("day")
        .save();
    assertThat(stored("t").latest().layout().tabletCount()).isEqualTo(2);

    write(values("day, k", "('b', 4)"))
        .option("partitionOverwriteMode", "dynamic")
        .mode("overwrite")
        .save();
    assertThat(table()).containsExactly("a|1", "b|4");
  }

  @Test
  void aWriteWhoseLastTaskFailsChangesNothing() throws IOException {
    create();
    List<String> before = dataFiles();
    Dataset<Row> failing =
        spark
            .range(10, 40, 1, 1)
            .union(spark.range(1, 2, 1, 1))
            .selectExpr("int(id) AS k", "IF(id = 1, raise_error('boom'), 'x') AS a");

    assertThatThrownBy(() -> write(failing).save()).hasMessageContaining("boom");
    assertThatThrownBy(
            () -> write(failing).option("table", "fresh").option("primary_key", "k").save())
        .hasMessageContaining("boom");

    assertThat(table()).hasSize(2);
    assertThat(rows("SHOW TABLES")).hasSize(1);
    assertThat(dataFiles()).isEqualTo(before);
  }

  @Test
  void aTaskThatFailsAfterItsFileIsClosedLeavesNoDuplicates() {
    UDF1<Long, Long> failAtEndOfFirstAttempt =
        id -> {
          if (TaskContext.get().attemptNumber() == 0 && id % 500 == 0) {
            TaskContext.get()
                .addTaskCompletionListener(
                    (TaskCompletionListener)
                        task -> {
                          throw new IllegalStateException("lost");
                        });
          }
          return id;
        };
    spark.udf().register("flaky", failAtEndOfFirstAttempt, DataTypes.LongType);

    write(spark.range(0, 1000, 1, 2).selectExpr("flaky(id) AS k"))
        .option("primary_key", "k")
        .save();

    assertThat(rows("SELECT count(k + 1), count(DISTINCT k) FROM t")).containsExactly("1000|1000");
    assertThat(stored("t").files().list().size())
        .as("files, with the first attempts'")
        .isGreaterThan(stored("t").latest().tablets().iterator().next().rowSets().size());
  }

  @Test
  void jobsThatCreateOneTableAtOnceAllAppend() {
    List<CompletableFuture<Void>> jobs =
        IntStream.range(0, 4)
            .mapToObj(k -> write(values("k", "(" + k + ")")).option("primary_key", "k"))
            .map(
                writer ->
                    CompletableFuture.runAsync(writer::save, work -> new Thread(work).start()))
            .toList();
    jobs.forEach(CompletableFuture::join);

    assertThat(table()).containsExactly("0", "1", "2", "3");
  }

  @Test
  void textKeysAndOperationsComeStraightFromParquetsDictionaries() {
    String parquet = directory.resolve("parquet").toString();
    spark
        .range(0, 9000, 1, 1)
        .selectExpr(
            "IF(id < 8990, 'u', 'd') AS op",
            "concat('key', id % 50) AS k",
            "nullif(string(id % 7), '3') AS v")
        .write()
        .parquet(parquet);

    write(spark.read().parquet(parquet).select("v", "op", "k"))
        .option("operationColumn", "op")
        .option("primary_key", "k")
        .option("partition_by_hash_buckets", 3)
        .save();

    assertThat(table())
        .isEqualTo(rows("SELECT nullif(id % 7, 3), concat('key', id % 50) FROM range(8950, 8990)"));
  }

  @Test
  void laterRowsOfASmallScanWinThoughOneTaskStagesThemAll() {
    String parquet = directory.resolve("parquet").toString();
    spark.range(0, 4000, 1, 4).selectExpr("id % 10 AS k", "id AS v").write().parquet(parquet);
    Dataset<Row> source = spark.read().parquet(parquet);
    assertThat(source.rdd().getNumPartitions()).isGreaterThan(1);
    Map<Long, String> last = new TreeMap<>();
    source.collectAsList().forEach(row -> last.put(row.getLong(0), text(row)));

    write(source).option("primary_key", "k").option("operation", "upsert").save();

    assertThat(table()).containsExactlyInAnyOrderElementsOf(last.values());
  }

  @Test
  void textFromDictionariesSurvivesSortingAsItsValuesBecomeMany() {
    String parquet = directory.resolve("parquet").toString();
    Dataset<Row> source =
        spark
            .range(0, 60_000, 1, 3)
            .selectExpr(
                "concat('h', char(id % 3), pmod(hash(id), 40)) AS host",
                "id AS k",
                "elt(1 + int(id % 4), '', NULL, 'a', concat('late ', id DIV 5000)) AS few",
                "repeat(string(id DIV 10), 8) AS many");
    source.write().parquet(parquet);

    write(spark.read().parquet(parquet))
        .option("primary_key", "host,k")
        .option("partition_by_hash_buckets", 3)
        .save();

    assertThat(read().load().count()).isEqualTo(60_000);
    assertThat(source.exceptAll(read().load()).count()).isZero();
    assertThat(
            rows(
                "SELECT few FROM t WHERE k = 59999 AND host = concat('h', char(2), pmod(hash(59999L), 40))"))
        .containsExactly("late 11");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nestedColumnsComeWholeFromParquetsVectors(boolean offHeap) {
    String parquet = directory.resolve("parquet").toString();
    Dataset<Row> source =
        spark
            .range(0, 9000, 1, 2)
            .selectExpr(
                "hash(id) * 10000L + id AS k",
                "IF(id % 5 = 0, NULL, transform(array_repeat(id, int(id % 4)), (x, i) -> nullif(x + i, 9))) AS numbers",
                "array_repeat(id / 2, IF(id < 5000, 40, 0)) AS long_or_empty",
                "array_repeat(IF(id % 3 = 0, NULL, array_repeat(concat('t', id % 9), int(id % 3))), int(id % 4)) AS texts",
                "IF(id % 7 = 0, map(), map(string(id), IF(id % 2 = 0, NULL, id % 4 = 1), 'b', true)) AS flags",
                "IF(id = 8000, NULL, named_struct('d', decimal(id) / 4, 'f', array(float(id)), 's', nullif(md5(string(id)), md5('7')))) AS parts",
                "array_repeat(IF(id % 2000 = 1, NULL, named_struct('n', CAST(id AS DECIMAL(7,2)), 'b', binary(string(id)))), int(id % 3)) AS items");
    source.write().parquet(parquet);
    spark.conf().set("spark.sql.columnVector.offheap.enabled", offHeap);
    Dataset<Row> stored = spark.read().parquet(parquet);
    assertThat(plan(stored)).contains("ColumnarToRow");

    write(stored).option("primary_key", "k").option("partition_by_hash_buckets", 2).save();

    assertThat(rows(read().load().selectExpr("to_json(struct(*))")))
        .isEqualTo(rows(source.selectExpr("to_json(struct(*))")));
  }

  @Test
  void aViewOfALoadedTableTakesInserts() {
    create();
    read().load().createOrReplaceTempView("loaded");
    read().option("versionAsOf", 1).load().createOrReplaceTempView("past");
    run("CREATE TEMPORARY VIEW declared USING nyala OPTIONS (table 't')");

    run("INSERT INTO loaded VALUES (3, 'a3', 30)", "INSERT INTO declared VALUES (4, 'a4', 40)");

    assertThat(rows("SELECT k FROM declared")).containsExactly("1", "2", "3", "4");
    assertRefused("INSERT INTO past VALUES (5, 'a5', 50)", "does not support append");
  }

  @Test
  void aTableDoesNotReadItsOwnInsert() {
    create();

    run("INSERT INTO t SELECT k + 1000, a, b FROM t");

    assertThat(table()).hasSize(4);
  }
}
