package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Backup;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.restore.Restore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class S3TableTest {
  private static final int ROWS = 30_000;
  private static final int TABLETS = 4;

  private final String store = S3.newDirectory();
  private final SparkSession spark = LocalSpark.on(store);

  private void configureSession() {
    S3.settings().forEach(spark.conf()::set);
  }

  private static void count(String what, int limit, Runnable action) {
    List<String> requests = S3.requestsOf(action);
    System.out.println(
        "S3 requests, "
            + what
            + ": "
            + requests.size()
            + " "
            + requests.stream()
                .collect(Collectors.groupingBy(kind -> kind, TreeMap::new, Collectors.counting())));
    assertThat(requests).as(what).hasSizeBetween(1, limit).doesNotContain("COPY");
  }

  @Test
  void requestsAreFewAndNothingIsRenamed() {
    configureSession();
    String backups = S3.newDirectory();
    Runnable backUp =
        () -> Backup.run(spark, new BackupOptions(store, backups, "db.t")).requireSuccess();
    count("create and load", 110, () -> LocalSpark.load(spark, ROWS, 2, TABLETS, 1));
    count("scan", 16, () -> LocalSpark.check(spark.table("db.t"), ROWS, 0));
    count("full backup", 55, backUp);
    count(
        "upsert of one row",
        32,
        () -> spark.sql("INSERT INTO db.t WITH ('operation' = 'upsert') VALUES (1, 0)"));
    count(
        "lookup",
        12,
        () ->
            assertThat(spark.sql("SELECT v FROM db.t WHERE k = 7").head().getLong(0)).isEqualTo(7));
    count("upsert of 3,000 rows", 64, () -> LocalSpark.zero(spark, 3000));
    count("incremental backup", 80, backUp);
    count(
        "restore",
        95,
        () ->
            Restore.run(spark, new RestoreOptions(store, backups, "db.t").tableSuffix("_r"))
                .requireSuccess());
    LocalSpark.check(spark.table("db.t_r"), ROWS, 3000);
  }

  @Test
  void settingsOfTheCatalogOrOfTheOptionsReachTasksAndNoPlan() {
    S3.settings()
        .forEach((name, value) -> spark.conf().set("spark.sql.catalog.nyala." + name, value));
    LocalSpark.load(spark, ROWS, 2, TABLETS, 1);
    Dataset<Row> byCatalog = spark.table("db.t");
    LocalSpark.check(byCatalog, ROWS, 0);
    LocalSpark.check(spark.read().format("nyala").option("table", "db.t").load(), ROWS, 0);
    String description = spark.sql("DESCRIBE TABLE EXTENDED db.t").collectAsList().toString();

    SparkSession bare = LocalSpark.on("unused");
    bare.range(0, 5000, 1, 2)
        .selectExpr("id AS k", "0L AS v")
        .write()
        .format("nyala")
        .options(S3.settings())
        .option("store", store)
        .option("table", "db.t")
        .option("operation", "upsert")
        .mode("append")
        .save();
    Dataset<Row> byOptions =
        bare.read()
            .format("nyala")
            .options(S3.settings())
            .option("store", store)
            .option("table", "db.t")
            .load();
    LocalSpark.check(byOptions, ROWS, 5000);
    assertThat(
            List.of(
                description,
                byCatalog.queryExecution().toString(),
                byOptions.queryExecution().toString()))
        .allSatisfy(text -> assertThat(text).doesNotContain(S3.SECRET_KEY, S3.ACCESS_KEY));
  }

  @Test
  void credentialsReachNoFileAndNoLog() throws IOException {
    configureSession();
    LocalSpark.load(spark, 100, 2, 2, 1);
    Backup.run(spark, new BackupOptions(store, store + "/backups", "db.t")).requireSuccess();
    List<String> texts =
        new ArrayList<>(
            List.of(Files.readString(Path.of("target/tests.log"), StandardCharsets.ISO_8859_1)));
    readAll(FileStores.open(store, S3.configuration()), texts);
    assertThat(texts)
        .hasSizeGreaterThan(10)
        .noneMatch(text -> text.contains(S3.SECRET_KEY) || text.contains(S3.ACCESS_KEY));
  }

  private static void readAll(FileStore directory, List<String> texts) {
    for (FileStore.Entry entry : directory.list("")) {
      if (entry.isDirectory()) {
        readAll(directory.child(entry.name()), texts);
      } else {
        texts.add(
            new String(directory.read(entry.name()).orElseThrow(), StandardCharsets.ISO_8859_1));
      }
    }
  }
}
