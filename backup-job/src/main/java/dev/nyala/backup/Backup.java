package dev.nyala.backup;

import dev.nyala.backup.command.JobCommand;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Progress;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.Workplace;
import dev.nyala.backup.take.BackupRun;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.session.Stores;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/** The backup job: a main class for spark-submit, and a method for a running session. */
public final class Backup {
  private Backup() {}

  public static void main(String[] args) {
    JobCommand.main(new BackupOptions("", ""), Backup::runInOwnSession, args);
  }

  /** Runs on the session's executors. A table that fails is in the report, and does not throw. */
  public static Report run(SparkSession spark, BackupOptions options) {
    return BackupRun.run(
        options,
        Workplace.open(
            options,
            Stores.hadoopConf(spark),
            new SparkTaskRunner(spark),
            () -> counter(spark.sparkContext().longAccumulator())));
  }

  private static Progress.Counter counter(LongAccumulator done) {
    return new Progress.Counter(() -> done.add(1), done::sum);
  }

  private static Report runInOwnSession(BackupOptions options) {
    Sessions.checkVersion();
    SparkSession spark = SparkSession.builder().appName("Nyala backup").getOrCreate();
    try {
      return run(spark, options);
    } finally {
      spark.stop();
    }
  }
}
