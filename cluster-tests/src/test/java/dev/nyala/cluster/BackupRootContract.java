package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Site;
import dev.nyala.backup.care.Cleaning;
import dev.nyala.backup.format.BackupNames;
import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.restore.RestoreRun;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Workplace;
import dev.nyala.backup.take.BackupRun;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backups of a local store to a remote root, under a name that is awkward in a Hadoop path. */
abstract class BackupRootContract {
  private static final String TABLE = "impala::db.a b+%é";

  @TempDir Path directory;

  abstract FileStore newRoot();

  @Test
  void chainsAreTakenRestoredVerifiedAndCleaned() {
    Site site = new Site(directory);
    FileStore root = newRoot();
    Workplace place =
        new Workplace(site.store, root, TaskRunner.LOCAL, Clock.systemUTC(), site.notices::add);
    StoredTable table = site.create(TABLE, 1, 2, 150);
    for (int key = 0; key < 4; key++) {
      Site.delete(table, key);
      BackupRun.run(Site.backupOf(TABLE).forceFull(key == 2), place).requireSuccess();
    }
    TableBackups before = new BackupRoot(root).table(BackupNames.tableId(table));
    assertThat(before.finished())
        .extracting(point -> point.metadata().isFull())
        .containsExactly(true, false, true, false);
    Cleaning.expired(before, Instant.now().plusSeconds(60), TaskRunner.LOCAL)
        .forEach(Point::remove);

    assertThat(new BackupRoot(root).table(before.tableId()).points().values())
        .hasSize(2)
        .allMatch(point -> point.has(KuduMetadata.FILE) && !point.isMarkedUnfinished());
    RestoreRun.run(Site.restoreOf(TABLE).tableSuffix("2"), place).requireSuccess();
    assertThat(site.rows(TABLE + "2")).containsExactly(Site.row(150, "old"));
    assertThat(site.notices).isEmpty();
  }

  @Test
  void kudusBackupRestores() throws IOException {
    Site site = new Site(directory);
    FileStore root = newRoot();
    Path golden = Path.of("../test-data/kudu/backups");
    for (Path file : Site.files(golden)) {
      if (file.toString().contains("Q1")) {
        root.overwrite(golden.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    Workplace place =
        new Workplace(site.store, root, TaskRunner.LOCAL, Clock.systemUTC(), site.notices::add);
    assertThat(RestoreRun.run(Site.restoreOf("sales*"), place).requireSuccess().outcomes())
        .extracting(Outcome::rows)
        .containsExactly(49L);
  }
}
