package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.table.Snapshot;
import dev.nyala.spark.read.BatchReaders;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.junit.jupiter.api.Test;

class DataFrameReadTest extends ConnectorTest {
  private static final String EVERY_TYPE =
      """
      SELECT id AS k, id % 2 = 0 AS flag, tinyint(id % 100) AS i8, smallint(-id) AS i16, int(id) AS i32, float(id / 7) AS f32, id / 7D AS f64,
        CAST(id / 100 AS DECIMAL(7,2)) AS d9, CAST(id * 1234567.891 AS DECIMAL(18,3)) AS d18, CAST((2 - id) * power(10, id % 30) AS DECIMAL(38,3)) AS d38,
        repeat('é😀', int(id % 9)) AS text, unhex(hex(id)) AS bytes, date_add(DATE'0001-01-01', int(id * 700)) AS day,
        timestamp_micros(id * 1000000007 - 99999999999) AS ts, CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ) AS ntz,
        array(id, NULL) AS list, map(string(id), array(named_struct('x', CAST(id AS DECIMAL(25,1))))) AS entries,
        named_struct('a', nullif(int(id), 3), 'b', named_struct('c', array(string(id)), 'd', TIMESTAMP_NTZ'2020-01-01 00:00:00')) AS fields
      FROM range(5000)
      """;

  /** Every column but the key is null in some rows. */
  private Dataset<Row> everyType() {
    Dataset<Row> rows = spark.sql(EVERY_TYPE);
    return rows.selectExpr(
        Arrays.stream(rows.columns())
            .map(
                name ->
                    name.equals("k")
                        ? name
                        : "IF(hash(k, '%s') %% 5 = 0, NULL, %1$s) AS %1$s".formatted(name))
            .toArray(String[]::new));
  }

  private void load(int rows, int buckets) {
    write(spark.range(rows).selectExpr("id AS k", "id % 10 AS v"))
        .option("primary_key", "k")
        .option("partition_by_hash_buckets", buckets)
        .save();
  }

  @Test
  void everyTypeSurvivesEveryPath() {
    String parquet = directory.resolve("parquet").toString();
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    everyType().write().parquet(parquet);
    List<String> expected = rows(everyType());

    write(everyType()).option("primary_key", "k").save();
    write(spark.read().parquet(parquet))
        .option("table", "from_batches")
        .option("primary_key", "k")
        .save();
    write(read().load()).option("table", "copy").option("primary_key", "k").save();
    write(spark.createDataFrame(everyType().limit(50).collectAsList(), everyType().schema()))
        .option("table", "at_hand")
        .option("primary_key", "k")
        .save();

    for (String table : List.of("t", "from_batches", "copy")) {
      assertThat(rows(spark.table(table))).as(table).isEqualTo(expected);
    }
    assertThat(rows(spark.table("at_hand"))).isEqualTo(rows(everyType().limit(50)));
    assertThat(rows(read().load().where("k BETWEEN 0 AND 20")))
        .isEqualTo(rows(everyType().limit(21)));
    assertThat(rows(read().load().selectExpr("fields.b.c", "k")))
        .isEqualTo(rows(everyType().selectExpr("fields.b.c", "k")));
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    assertThat(rows(read().load())).isEqualTo(expected);
  }

  @Test
  void aScanHasAColumnarPartitionForEachTablet() {
    load(1000, 5);

    assertThat(partitions(read().load())).isEqualTo(5);
    assertThat(scans(read().load()).get(0).supportsColumnar()).isTrue();
    assertThat(rows(read().load().select("_tablet").distinct()))
        .containsExactly("0-0", "0-1", "0-2", "0-3", "0-4");
    assertThat(read().load().columns()).containsExactly("k", "v");
  }

  @Test
  void splitsTogetherReadEachRowOnce() {
    load(50_000, 2);
    write(spark.range(0, 50_000, 7).toDF("k")).option("operation", "delete").save();
    Dataset<Row> split = read().option("splitSizeBytes", "2k").load();

    assertThat(partitions(split)).isGreaterThan(2);
    assertThat(rows(split)).isEqualTo(rows(read().load()));
  }

  @Test
  void rowsAfterLongRunsOfDeadOrFilteredOnesAreRead() throws IOException {
    write(spark.range(0, 100_000, 1, 1).selectExpr("id AS k", "id AS v"))
        .option("primary_key", "k")
        .save();
    write(spark.range(30_000).toDF("k")).option("operation", "delete").save();
    Dataset<Row> late = read().load().where("v < 30000 OR v >= 99990");

    assertThat(rows(late)).hasSize(10);
    int rows = 0;
    try (PartitionReader<InternalRow> reader =
        BatchReaders.FACTORY.createReader(scans(late).get(0).inputPartitions().head())) {
      while (reader.next()) {
        assertThat(reader.get().getLong(0)).isEqualTo(99_990 + rows++);
      }
    }
    assertThat(rows).isEqualTo(10);
  }

  @Test
  void eachQueryReadsTheLatestVersion() {
    load(3, 2);
    Dataset<Row> frame = read().load();
    frame.createOrReplaceTempView("seen");

    write(values("k, v, w", "(3, 3, 3)")).option("mergeSchema", true).save();
    assertThat(frame.count()).isEqualTo(4);
    assertThat(rows("SELECT * FROM seen WHERE v > 2")).containsExactly("3|3");

    run("DROP TABLE t");
    load(7, 2);
    assertThat(frame.count()).isEqualTo(7);

    run("ALTER TABLE t DROP COLUMN v");
    assertThat(frame.select("k").collectAsList()).hasSize(7);
    assertThatThrownBy(() -> rows("SELECT k FROM seen WHERE v > 2"))
        .hasMessageContainingAll("'v'", "default.t", "Make it again");
  }

  @Test
  void aCachedTableShowsEveryWrite() {
    load(3, 2);
    run("CACHE TABLE t");

    write(values("k", "(3)")).save();
    run("INSERT INTO t WITH ('operation' = 'upsert') VALUES (4, 4)");

    assertThat(plan(spark.table("t"))).contains("InMemoryRelation");
    assertThat(rows("SELECT k FROM t")).hasSize(5);
    run("UNCACHE TABLE t");
  }

  @Test
  void thePastIsReadByVersionOrTime() {
    load(3, 2);
    Snapshot first = stored("t").latest();
    Instant then = Instant.ofEpochMilli(first.commitMillis());
    while (!Instant.now().isAfter(then.plusMillis(1))) {
      Thread.onSpinWait();
    }
    write(values("k, w", "(3, 3)")).option("mergeSchema", true).save();
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
    String inTokyo = then.atZone(ZoneId.of("Asia/Tokyo")).toLocalDateTime().toString();

    assertThat(
            List.of(
                rows(read().option("versionAsOf", first.version()).load()),
                rows(read().option("timestampAsOf", inTokyo).load()),
                rows(spark.read().option("versionAsOf", first.version()).table("t")),
                rows("SELECT * FROM t VERSION AS OF " + first.version()),
                rows("SELECT * FROM t TIMESTAMP AS OF '" + inTokyo + "'")))
        .containsOnly(List.of("0|0", "1|1", "2|2"));
  }

  @Test
  void changesCanBeWrittenBack() {
    load(4, 2);
    write(read().load()).option("table", "copy").option("primary_key", "k").save();
    long start = stored("t").latest().version();
    write(values("k, v", "(1, 11), (8, 8), (9, 9)")).option("operation", "upsert").save();
    long middle = stored("t").latest().version();
    write(values("k", "(2), (9)")).option("operation", "delete").save();
    DataFrameReader changes = read().option("readChanges", true).option("afterVersion", start);

    assertThat(rows(changes.load())).containsExactly("1|11|update", "2|2|delete", "8|8|insert");
    assertThat(rows(changes.load().where("_change_type = 'delete'").select("v")))
        .containsExactly("2");
    write(changes.load()).option("table", "copy").option("operationColumn", "_change_type").save();
    assertThat(rows("SELECT * FROM copy")).isEqualTo(rows(read().load()));
    assertThat(rows(changes.option("toVersion", middle).load().select("_change_type", "k")))
        .containsExactly("insert|8", "insert|9", "update|1");
  }

  @Test
  void theStoreDefaultsToThatOfTheCatalog() {
    load(3, 2);

    assertThat(spark.read().format("nyala").option("table", "DEFAULT.T").load().count())
        .isEqualTo(3);
  }

  @Test
  void aCachedQueryDoesNotOutliveTheTablesColumns() {
    load(3, 2);
    run("CACHE TABLE t", "ALTER TABLE t ADD COLUMN added INT");
    write(values("k", "(3)")).save();
    run("ALTER TABLE t DROP COLUMN added");
    assertThat(rows("SELECT * FROM t")).hasSize(4);

    run("CACHE TABLE t");
    write(values("k, merged", "(4, 4)")).option("mergeSchema", true).save();
    run("ALTER TABLE t DROP COLUMN merged");
    assertThat(rows("SELECT * FROM t")).hasSize(5);
  }
}
