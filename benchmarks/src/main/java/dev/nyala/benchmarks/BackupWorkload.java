package dev.nyala.benchmarks;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Backs up and restores lineitem: fresh, after each upsert of 1%, and with 5% of it replaced. */
final class BackupWorkload {
  static final List<String> STEPS =
      List.of(
          "backup", "restore", "incremental", "backup-changed", "submit-backup", "submit-restore");

  private static final Table TABLE = Table.tpch("lineitem");
  private static final String SUFFIX = "_restored";

  private final Pass pass;
  private final Engine engine;
  private final Path root;

  BackupWorkload(Pass pass, Path root) {
    this.pass = pass;
    this.engine = pass.engine();
    this.root = root;
  }

  void run() {
    engine.load(TABLE, pass.input().rows(TABLE));
    backUpInFull("backup");
    if (pass.recorder().wantsAny("restore")) {
      restore();
    }
    for (int batch = 0; batch < Input.UPSERTS; batch++) {
      engine.upsert(TABLE, pass.input().changes(TABLE, batch));
      if (batch < pass.writes() && pass.recorder().wantsAny("incremental")) {
        pass.change("incremental", () -> engine.backUp(TABLE, root, false));
      }
    }
    backUpInFull("backup-changed");
    pass.answerWithContents("backup-changed", filesOfFullBackup());
    if (engine instanceof NyalaEngine nyala
        && !pass.isWarmUp()
        && pass.recorder().wantsAny("submit-backup", "submit-restore")) {
      submitJobs(nyala);
    }
    engine.drop(TABLE);
  }

  private void submitJobs(NyalaEngine nyala) {
    for (int run = 0; run < pass.writes(); run++) {
      Directories.delete(root);
      pass.change("submit-backup", () -> nyala.submit("backup.sh", TABLE, root));
      pass.change(
          "submit-restore", () -> nyala.submit("restore.sh", TABLE, root, "--tableSuffix", SUFFIX));
      engine.drop(TABLE.withSuffix(SUFFIX));
    }
  }

  private void backUpInFull(String step) {
    for (int run = 0; run < pass.writes(); run++) {
      Directories.delete(root);
      pass.change(step, () -> engine.backUp(TABLE, root, true));
    }
  }

  private Dataset<Row> filesOfFullBackup() {
    return pass.spark()
        .read()
        .option("recursiveFileLookup", true)
        .option("pathGlobFilter", "*.parquet")
        .parquet(root.toString());
  }

  private void restore() {
    Table restored = TABLE.withSuffix(SUFFIX);
    for (int run = 0; run < pass.writes(); run++) {
      engine.drop(restored);
      pass.change("restore", () -> engine.restore(TABLE, root, SUFFIX));
    }
    pass.answerWithContents("restore", restored);
    engine.drop(restored);
  }
}
