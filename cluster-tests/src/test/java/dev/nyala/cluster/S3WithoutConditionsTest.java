package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.backup.Backup;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.restore.Restore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** S3A with conditional writes switched off, which is how it is before Hadoop 3.4.2. */
class S3WithoutConditionsTest {
  @Test
  void aStoreIsRefusedButCanBeReadAndBackupsWork(@TempDir Path local) throws IOException {
    SparkSession spark = LocalSpark.on(local.resolve("store").toString());
    S3.settings().forEach(spark.conf()::set);
    spark.conf().set("fs.s3a.create.conditional.enabled", false);
    String store = local.resolve("store").toString();
    String backups = S3.newDirectory();
    LocalSpark.load(spark, 5000, 2, 2, 1);
    Backup.run(spark, new BackupOptions(store, backups, "db.t")).requireSuccess();
    LocalSpark.zero(spark, 100);
    Backup.run(spark, new BackupOptions(store, backups, "db.t")).requireSuccess();
    Restore.run(spark, new RestoreOptions(store, backups, "db.t").tableSuffix("_r"))
        .requireSuccess();
    LocalSpark.check(spark.table("db.t_r"), 5000, 100);

    String copy = upload(local.resolve("store"));
    LocalSpark.check(
        spark.read().format("nyala").option("store", copy).option("table", "db.t").load(),
        5000,
        100);
    assertThatThrownBy(
            () ->
                spark
                    .table("db.t")
                    .write()
                    .format("nyala")
                    .option("store", copy)
                    .option("table", "db.t")
                    .option("operation", "upsert")
                    .mode("append")
                    .save())
        .hasMessageContainingAll(copy, "Hadoop 3.4.2", "can still be read");
    Backup.run(spark, new BackupOptions(copy, local.resolve("backups").toString(), "db.t"))
        .requireSuccess();
  }

  private static String upload(Path directory) throws IOException {
    String location = S3.newDirectory();
    FileStore copy = FileStores.open(location, S3.configuration());
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        copy.overwrite(directory.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return location;
  }
}
