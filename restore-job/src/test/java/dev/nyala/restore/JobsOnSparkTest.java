package dev.nyala.restore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.nyala.backup.Backup;
import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.io.FileStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both jobs through their Java API, with their tasks on executors. */
class JobsOnSparkTest {
  private static SparkSession spark;

  @TempDir Path directory;
  private String store;
  private String root;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void choosePaths() {
    store = directory.resolve("store").toString();
    root = directory.resolve("backups").toString();
  }

  private void write(Dataset<Row> rows, String table, Map<String, String> options) {
    rows.write()
        .format("nyala")
        .option("store", store)
        .option("table", table)
        .options(options)
        .mode("append")
        .save();
  }

  private Dataset<Row> read(String table) {
    return spark.read().format("nyala").option("store", store).option("table", table).load();
  }

  private void createNumbers() {
    write(
        spark.range(5000).selectExpr("id", "concat('v', id) AS v"),
        "t",
        Map.of(
            "primary_key",
            "id",
            "partition_by_hash_columns",
            "id",
            "partition_by_hash_buckets",
            "3"));
  }

  private Path backUp() {
    Outcome outcome =
        Backup.run(spark, new BackupOptions(store, root, "t")).requireSuccess().outcomes().get(0);
    TableBackups backups =
        new BackupRoot(FileStores.open(root, new Configuration(false)))
            .find(new TablePattern("t"))
            .get(0);
    return Path.of(backups.points().get(outcome.toMs()).path());
  }

  private static void assertSameRows(Dataset<Row> actual, Dataset<Row> expected) {
    assertThat(actual.columns()).isEqualTo(expected.columns());
    assertThat(actual.orderBy("id").collectAsList())
        .isEqualTo(expected.orderBy("id").collectAsList());
  }

  @Test
  void chainRestoresAndSparkReadsItsFiles() {
    createNumbers();
    write(spark.range(100, 200).toDF(), "t", Map.of("operation", "delete"));
    write(
        spark.sql("SELECT 7L AS id, 1.5D AS added"),
        "t",
        Map.of("operation", "upsert", "mergeSchema", "true"));
    assertSameRows(spark.read().parquet(backUp().toString()), read("t"));

    write(spark.sql("SELECT 8L AS id, 'new' AS v"), "t", Map.of("operation", "upsert"));
    write(spark.sql("SELECT 9L AS id"), "t", Map.of("operation", "delete"));
    assertThat(
            spark
                .read()
                .parquet(backUp().toString())
                .selectExpr("concat_ws(' ', id, v, backup_row_action)")
                .collectAsList())
        .extracting(row -> row.getString(0))
        .containsExactlyInAnyOrder("8 new 0", "9 v9 1");
    assertThat(spark.read().parquet(backUp().toString()).count()).isZero();

    Restore.run(spark, new RestoreOptions(store, root, "t").tableSuffix("2")).requireSuccess();
    assertSameRows(read("t2"), read("t"));
    write(spark.sql("SELECT 9L AS id"), "t3", Map.of("primary_key", "id"));
    Restore.run(spark, new RestoreOptions(store, root, "t").tableSuffix("3").createTables(false))
        .requireSuccess();
    assertSameRows(read("t3"), read("t"));
  }

  @Test
  void executorsFailureIsReportedByItsOwnMessage() throws IOException {
    createNumbers();
    Path file;
    try (Stream<Path> files = Files.list(backUp())) {
      file = files.filter(path -> path.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
    Files.write(file, new byte[(int) Files.size(file)]);
    assertThat(Restore.run(spark, new RestoreOptions(store, root, "t").tableSuffix("2")).toString())
        .startsWith("default.t2: FAILED: " + file + " does not match its checksum");
  }

  @Test
  void jobsAreNamedAndCancellingThemFailsTheirTables() {
    createNumbers();
    write(spark.range(1).toDF(), "u", Map.of("primary_key", "id"));
    List<String> names = new CopyOnWriteArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            names.add(job.properties().getProperty("spark.job.description", ""));
          }
        };
    spark.sparkContext().addSparkListener(listener);
    spark.sparkContext().cancelJobGroupAndFutureJobs("doomed");
    spark.sparkContext().setJobGroup("doomed", "cancelled by the operator", false);
    Report cancelled = Backup.run(spark, new BackupOptions(store, root, "t", "u"));
    spark.sparkContext().clearJobGroup();
    assertThat(cancelled.outcomes())
        .hasSize(2)
        .allMatch(outcome -> outcome.toString().matches(".*FAILED.*cancelled.*"));

    backUp();
    assertThatCode(() -> spark.sparkContext().listenerBus().waitUntilEmpty())
        .doesNotThrowAnyException();
    spark.sparkContext().removeSparkListener(listener);
    assertThat(names).contains("Full backup of default.t");
  }

  @Test
  void kudusBackupsRestoreOnExecutors() {
    Report report =
        Restore.run(
            spark,
            new RestoreOptions(
                store, "../test-data/kudu/backups", "events", "all_types", "*metrics"));
    assertThat(report.requireSuccess().outcomes()).hasSize(3);
    assertThat(read("events").count()).isEqualTo(61);
  }

  @Test
  void timestampsKeepTheirInstantsAndTabletsInAnotherZone() {
    TimeZone before = TimeZone.getDefault();
    try {
      spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
      write(
          spark
              .range(12)
              .selectExpr(
                  "timestampadd(MINUTE, CAST(30 * id AS INT), TIMESTAMP '2024-11-02 23:00:00') AS id"),
          "t",
          Map.of(
              "primary_key", "id",
              "partition_by_range_columns", "id",
              "range_partitions",
                  "[{\"lower\": null, \"upper\": \"2024-11-03T09:00:00\"}, {\"lower\": \"2024-11-03T09:00:00\", \"upper\": null}]"));
      backUp();
      List<Row> original = read("t").select("id", "_tablet").orderBy("id").collectAsList();

      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");
      Restore.run(spark, new RestoreOptions(store, root, "t").tableSuffix("2")).requireSuccess();
      assertThat(read("t2").select("id", "_tablet").orderBy("id").collectAsList())
          .isEqualTo(original);
      assertThat(original.stream().map(row -> row.get(1)).distinct()).hasSize(2);
    } finally {
      TimeZone.setDefault(before);
      spark.conf().unset("spark.sql.session.timeZone");
    }
  }

  @Test
  void progressCountsTheTabletsThatExecutorsHaveDone() {
    createNumbers();
    List<String> lines = new CopyOnWriteArrayList<>();
    Duration always = Duration.ofMillis(1);
    Backup.run(spark, new BackupOptions(store, root, "t").progressEvery(always).notices(lines::add))
        .requireSuccess();
    Restore.run(
            spark,
            new RestoreOptions(store, root, "t")
                .tableSuffix("2")
                .progressEvery(always)
                .notices(lines::add))
        .requireSuccess();
    assertThat(lines)
        .contains(
            "Full backup of default.t: 3 of 3 tasks done",
            "Restore of default.t2: 3 of 3 tasks done");
  }
}
