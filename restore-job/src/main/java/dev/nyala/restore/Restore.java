package dev.nyala.restore;

import dev.nyala.backup.command.JobCommand;
import dev.nyala.backup.restore.RestoreRun;
import dev.nyala.backup.run.Progress;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.Workplace;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.session.Stores;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/** The restore job: a main class for spark-submit, and a method for a running session. */
public final class Restore {
  private Restore() {}

  public static void main(String[] args) {
    JobCommand.main(new RestoreOptions("", ""), Restore::runInOwnSession, args);
  }

  /** Runs on the session's executors. A table that fails is in the report, and does not throw. */
  public static Report run(SparkSession spark, RestoreOptions options) {
    return RestoreRun.run(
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

  private static Report runInOwnSession(RestoreOptions options) {
    Sessions.checkVersion();
    SparkSession spark = SparkSession.builder().appName("Nyala restore").getOrCreate();
    try {
      return run(spark, options);
    } finally {
      spark.stop();
    }
  }
}
