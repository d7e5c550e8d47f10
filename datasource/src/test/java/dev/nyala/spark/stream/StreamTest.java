package dev.nyala.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.spark.sql.SqlTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamTest extends SqlTest {
  @TempDir Path checkpoint;

  @BeforeEach
  void createSource() {
    run(
        "CREATE TABLE source (k INT PRIMARY KEY, v INT) PARTITION BY HASH PARTITIONS 2, RANGE EVERY 10",
        "INSERT INTO source VALUES (1, 1), (2, 2), (3, 3), (11, 11)");
  }

  private DataStreamReader reader() {
    return spark.readStream().format("nyala").option("table", namespace + ".source");
  }

  private DataStreamReader changes() {
    return reader().option("readChanges", true);
  }

  private DataStreamWriter<Row> into(String table, Dataset<Row> rows) {
    return rows.writeStream().format("nyala").option("table", namespace + "." + table);
  }

  private void drain(DataStreamWriter<Row> writer) throws Exception {
    writer
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
  }

  /** The batches that have rows, each sorted and joined into one text. */
  private List<String> batches(Dataset<Row> stream) throws Exception {
    List<String> batches = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> collect =
        (batch, number) ->
            batches.add(
                batch.collectAsList().stream()
                    .map(row -> row.mkString("|"))
                    .sorted()
                    .collect(Collectors.joining(" ")));
    drain(stream.writeStream().foreachBatch(collect));
    return batches.stream().filter(batch -> !batch.isEmpty()).toList();
  }

  private void forgetThatTheLastBatchFinished() throws IOException {
    try (Stream<Path> markers = Files.list(checkpoint.resolve("commits"))) {
      Path last =
          markers
              .filter(file -> file.getFileName().toString().matches("\\d+"))
              .max(Comparator.naturalOrder())
              .orElseThrow();
      Files.delete(last);
      Files.deleteIfExists(last.resolveSibling("." + last.getFileName() + ".crc"));
    }
  }

  @Test
  void aRestartGetsExactlyTheMissedChanges() throws Exception {
    assertThat(batches(changes().load()))
        .containsExactly("11|11|insert 1|1|insert 2|2|insert 3|3|insert");

    run(
        "UPSERT INTO source VALUES (1, 100), (4, 4), (5, 5)",
        "DELETE FROM source WHERE k IN (2, 5)",
        "ALTER TABLE source DROP RANGE PARTITION 10 <= VALUES < 20",
        "CALL system.compact('source')",
        "CALL system.expire('source', current_timestamp() + INTERVAL 1 DAY)");
    String missed = "11|11|delete 1|100|update 2|2|delete 4|4|insert";
    assertThat(batches(changes().load())).containsExactly(missed);

    run("CALL system.expire('source', current_timestamp() + INTERVAL 1 DAY)");
    forgetThatTheLastBatchFinished();
    assertThat(batches(changes().load())).containsExactly(missed);
  }

  @Test
  void compactionAddsNoChangesAndAnIdleStreamNoCommits() throws Exception {
    run("INSERT INTO source VALUES (4, 4), (5, 5), (6, 6)");
    batches(changes().load());
    run("CALL system.compact('source')");
    assertThat(batches(changes().load())).isEmpty();
    long version = stored("source").latest().version();

    assertThat(batches(changes().load())).isEmpty();

    assertThat(stored("source").latest().version()).isEqualTo(version);
  }

  @Test
  void newBoundsAreNoChangesButExchangedRowsAre() throws Exception {
    batches(changes().load());

    run(
        "ALTER TABLE source SPLIT RANGE PARTITION AT (2)",
        "ALTER TABLE source ALTER RANGE PARTITION 2 <= VALUES < 10 HASH (k) PARTITIONS 3",
        "UPDATE source SET v = 0 WHERE k = 3",
        "ALTER TABLE source MERGE RANGE PARTITIONS 0 <= VALUES < 10",
        "CREATE TABLE staging LIKE source",
        "INSERT INTO staging VALUES (12, 12)",
        "ALTER TABLE source EXCHANGE RANGE PARTITION 10 <= VALUES < 20 WITH TABLE staging");

    assertThat(batches(changes().load())).containsExactly("11|11|delete 12|12|insert 3|0|update");
  }

  @Test
  void aRowLimitCutsTheSnapshotAndTheBacklog() throws Exception {
    assertThat(batches(reader().option("maxRowsPerTrigger", 3).load()))
        .extracting(batch -> batch.split(" ").length)
        .containsExactly(3, 1);

    IntStream.rangeClosed(21, 23)
        .forEach(key -> run("INSERT INTO source VALUES (%d0, 0)".formatted(key)));
    assertThat(batches(reader().option("maxRowsPerTrigger", 2).load()))
        .containsExactly("210|0 220|0", "230|0");

    run("INSERT INTO source VALUES (30, 0), (40, 0), (50, 0)");
    assertThat(batches(reader().option("maxRowsPerTrigger", 2).load()))
        .containsExactly("30|0 40|0", "50|0");
  }

  @Test
  void startsAfterAVersionAndTakesOneAtATime() throws Exception {
    run(
        "UPDATE source SET v = 5 WHERE k = 1",
        "ALTER TABLE source SET TBLPROPERTIES (a = 'b')",
        "UPDATE source SET v = 6 WHERE k = 1");

    assertThat(
            batches(changes().option("afterVersion", 1).option("maxVersionsPerTrigger", 1).load()))
        .containsExactly("1|5|update", "1|6|update");
  }

  @Test
  void aStreamOfPlainRowsNeverPassesOverADeleteUnasked() throws Exception {
    batches(spark.readStream().table("source"));
    run("DELETE FROM source WHERE k = 1", "UPDATE source SET v = 0 WHERE k = 2");

    assertThatThrownBy(() -> batches(spark.readStream().table("source")))
        .hasMessageContainingAll("readChanges", "ignoreDeletes");

    assertThat(batches(spark.readStream().option("ignoreDeletes", true).table("source")))
        .containsExactly("2|0");
  }

  @Test
  void aTableWithANonUniqueKeyStreamsItsVisibleColumns() throws Exception {
    run(
        "CREATE TABLE log (k INT NON UNIQUE PRIMARY KEY, v STRING)",
        "INSERT INTO log VALUES (1, 'a'), (1, 'b')");

    assertThat(batches(spark.readStream().table("log"))).containsExactly("1|a 1|b");
  }

  @Test
  void aChangedColumnStopsTheStreamUntilItIsRestarted() throws Exception {
    StreamingQuery query =
        changes()
            .load()
            .writeStream()
            .format("noop")
            .option("checkpointLocation", checkpoint.toString())
            .start();
    try {
      query.processAllAvailable();
      run("ALTER TABLE source CHANGE v v BIGINT", "INSERT INTO source VALUES (7, 7000000000)");
      assertThatThrownBy(query::processAllAvailable).hasMessageContaining("Column 'v'");
    } finally {
      query.stop();
    }

    assertThat(batches(changes().load())).containsExactly("7|7000000000|insert");
  }

  @Test
  void refusesTheCheckpointOfAnotherTableAndBadOptions() throws Exception {
    batches(changes().load());
    run("DROP TABLE source", "CREATE TABLE source (k INT PRIMARY KEY, v INT)");

    assertThatThrownBy(() -> batches(changes().load()))
        .hasMessageContaining("belongs to another table");
    assertThatThrownBy(() -> batches(reader().option("versionAsOf", 0).load()))
        .hasMessageContaining("cannot have versionAsOf");
    assertThatThrownBy(() -> batches(reader().option("maxRowsPerTrigger", 0).load()))
        .hasMessageContaining("1 or more");
  }

  @Test
  void aReplayedBatchCommitsNothingButANewCheckpointStartsAgain(@TempDir Path fresh)
      throws Exception {
    run("CREATE TABLE sink (k INT NON UNIQUE PRIMARY KEY, v BIGINT)");
    drain(into("sink", reader().load()));
    long version = stored("sink").latest().version();

    forgetThatTheLastBatchFinished();
    drain(into("sink", reader().load()));
    assertThat(stored("sink").latest().version()).isEqualTo(version);

    checkpoint = fresh;
    drain(into("sink", reader().load()));
    assertThat(rows("SELECT count(*), sum(v) FROM sink")).containsExactly("8|34");
  }

  @Test
  void changesKeepACopyInStep() throws Exception {
    DataStreamWriter<Row> copy =
        into("copy", changes().load())
            .option("primary_key", "k")
            .option("operationColumn", "_change_type");
    drain(copy);
    run("UPDATE source SET k = k + 1, v = -v WHERE k < 10");

    drain(copy);

    assertThat(rows("SELECT * FROM copy"))
        .containsExactlyInAnyOrder("2|-1", "3|-2", "4|-3", "11|11");
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "complete"})
  void takesAggregates(String mode) throws Exception {
    run("CREATE TABLE totals (odd INT PRIMARY KEY, count BIGINT)");
    DataStreamWriter<Row> totals =
        reader()
            .load()
            .selectExpr("k % 2 AS odd")
            .groupBy("odd")
            .count()
            .writeStream()
            .outputMode(mode)
            .option("operation", mode.equals("update") ? "upsert" : "insert")
            .option("checkpointLocation", checkpoint.toString())
            .trigger(Trigger.AvailableNow());
    totals.toTable("totals").awaitTermination();
    run("INSERT INTO source VALUES (4, 4)");

    totals.toTable("totals").awaitTermination();

    assertThat(rows("SELECT * FROM totals")).containsExactlyInAnyOrder("0|2", "1|3");
  }

  @Test
  void foreachBatchIsExactlyOnceWithAnApplicationId() throws Exception {
    run("CREATE TABLE sink (k INT NON UNIQUE PRIMARY KEY, v INT)");
    String sink = namespace + ".sink";
    VoidFunction2<Dataset<Row>, Long> write =
        (batch, number) ->
            batch
                .write()
                .format("nyala")
                .option("table", sink)
                .option("txnAppId", "loader")
                .option("txnVersion", number)
                .mode("append")
                .save();
    drain(reader().load().writeStream().foreachBatch(write));

    forgetThatTheLastBatchFinished();
    drain(reader().load().writeStream().foreachBatch(write));

    assertThat(rows("SELECT count(*) FROM sink")).containsExactly("4");
  }

  @Test
  void aSinkRefusesColumnsThatTheTableLacks() {
    run("CREATE TABLE sink (k INT PRIMARY KEY, w INT)");

    assertThatThrownBy(() -> drain(into("sink", reader().load())))
        .hasMessageContaining("no column 'v'");

    assertThat(rows("SELECT * FROM sink")).isEmpty();
  }

  @Test
  void aLimitedStreamPassesVersionsThatUndoEachOther() throws Exception {
    long start = stored("source").latest().version();
    run(
        "INSERT INTO source VALUES (4, 4)",
        "CALL system.rollback('source', %d)".formatted(start),
        "INSERT INTO source VALUES (5, 5)");

    assertThat(
            batches(
                changes().option("afterVersion", start).option("maxVersionsPerTrigger", 2).load()))
        .last()
        .asString()
        .contains("5|5|insert");
  }
}
