package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.care.Cleaning;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.run.Outcome;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two chains of three daily backups each. */
class CleaningTest extends SiteTest {
  private final List<Outcome> backups = new ArrayList<>();

  @BeforeEach
  void takeBackups() {
    StoredTable table = site.create("t", 1);
    for (int day = 0; day < 6; day++) {
      Site.upsert(table, "day " + day, day);
      backups.add(site.backUp(Site.backupOf("t").forceFull(day == 3)));
      site.pass(Duration.ofDays(1));
    }
  }

  private List<Point> expiredBefore(int day) {
    return Cleaning.expired(
        site.backups("t"),
        Instant.ofEpochMilli(Site.START_MS).plus(Duration.ofDays(day)),
        site.runner);
  }

  private List<Long> daysExpiredBefore(int day) {
    return expiredBefore(day).stream()
        .map(point -> Duration.ofMillis(point.toMs() - Site.START_MS).toDays())
        .toList();
  }

  @Test
  void keptPointKeepsItsChain() {
    assertThat(daysExpiredBefore(2)).isEmpty();
    assertThat(daysExpiredBefore(3)).containsExactly(2L, 1L, 0L);
    assertThat(daysExpiredBefore(99)).containsExactly(2L, 1L, 0L);
  }

  @Test
  void lastIntactPointIsKeptAtAnyAge() throws IOException {
    Site.flipByte(site.dataFiles(backups.get(3)).get(0), 10);
    assertThat(daysExpiredBefore(4)).isEmpty();
    Site.flipByte(site.dataFiles(backups.get(0)).get(0), 10);
    assertThat(daysExpiredBefore(99)).isEmpty();
  }

  @Test
  void unreadableManifestKeepsAllThatItMightNeed() throws IOException {
    Files.writeString(site.pathOf(backups.get(5)).resolve(Manifest.FILE), "{");
    assertThat(daysExpiredBefore(5)).isEmpty();
  }

  @Test
  void onlyABackupsOwnFilesAreRemoved() throws IOException {
    Path note = Files.writeString(site.pathOf(backups.get(0)).resolve("note.txt"), "mine");
    Path stranger = Files.createDirectory(note.getParent().resolveSibling("2024"));
    Path export = Files.writeString(stranger.resolve("part-0.parquet"), "mine");
    Path second = site.pathOf(backups.get(1));
    expiredBefore(3).forEach(Point::remove);
    assertThat(Site.files(note.getParent())).containsExactly(note);
    assertThat(export).exists();
    assertThat(second).doesNotExist();
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void remainsOfAKilledJobGoOnceTheyAreOld() {
    Site killed = site.reopen();
    killed.rootFaults.before(
        call -> call.kind() == Faults.Kind.CREATE_IF_ABSENT, killed.rootFaults::crash);
    assertThat(killed.run(Site.backupOf("t")).succeeded()).isFalse();
    assertThat(daysExpiredBefore(6)).doesNotContain(6L);
    assertThat(daysExpiredBefore(7)).containsExactly(6L, 2L, 1L, 0L);
  }

  @Test
  void newestBackupsStayWhileTheyFailVerification() throws IOException {
    Site.flipByte(site.dataFiles(backups.get(3)).get(0), 10);
    assertThat(daysExpiredBefore(99)).isEmpty();
  }

  @Test
  void backupWhoseFilesWereCleanedAwayFails() {
    site.runner = thenCleaning(site.runner, () -> {});
    assertThat(site.run(Site.backupOf("t").forceFull(true)).toString())
        .contains("FAILED", "was removed while the backup ran");
    assertThat(site.backups("t").finished()).hasSize(3);
  }

  @Test
  void backupWhoseParentWasCleanedAwayFails() {
    Site rival = site.reopen();
    site.pass(Duration.ofDays(200));
    site.runner = thenCleaning(site.runner, () -> rival.backUp(Site.backupOf("t").forceFull(true)));
    assertThat(site.run(Site.backupOf("t")).toString())
        .contains("FAILED", backups.get(5).toMs() + " was removed while the backup ran");
    assertThat(site.reopen().restored("t")).isEqualTo(site.rows("t"));
  }

  /** Once the tasks have written their files, takes the step and removes all that clean would. */
  private TaskRunner thenCleaning(TaskRunner runner, Runnable step) {
    return new TaskRunner() {
      @Override
      public <R extends Serializable> List<R> run(
          String description, List<? extends Task<R>> tasks) {
        List<R> results = runner.run(description, tasks);
        site.runner = runner;
        step.run();
        expiredBefore(99).forEach(Point::remove);
        return results;
      }
    };
  }
}
