package dev.nyala.backup;

import static dev.nyala.backup.Site.backupOf;
import static dev.nyala.backup.Site.restoreOf;
import static dev.nyala.backup.Site.row;
import static dev.nyala.backup.Site.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.backup.care.Verification;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.NotWrittenException;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.TableName;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The backup job's options, and runs that share a root or cannot write the store. */
class BackupRunTest extends SiteTest {
  @Test
  void missingTableFailsAloneAndIsNamed() {
    site.create("a", 1);
    site.create("c", 1);
    Report report = site.run(backupOf("a", "b", "c", "A", "none.*"));
    assertThat(report.outcomes())
        .extracting(Outcome::kind)
        .containsExactly(
            Outcome.Kind.FULL, Outcome.Kind.FAILED, Outcome.Kind.FULL, Outcome.Kind.FAILED);
    assertThatThrownBy(report::requireSuccess)
        .hasMessageContaining("default.b")
        .hasMessageContaining("matches 'none.*'");
  }

  @Test
  void failOnFirstErrorSkipsTheRestAndReleasesTheirPins() {
    StoredTable table = site.create("c", 1);
    Report report = site.run(backupOf("b", "c").failOnFirstError(true));
    assertThat(report.outcomes())
        .extracting(Outcome::kind)
        .containsExactly(Outcome.Kind.FAILED, Outcome.Kind.SKIPPED);
    assertThat(table.latest().pins()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void numParallelRestoresIsHowManyTablesAreRestoredAtOnce(int tables) {
    List.of("a", "b", "c").forEach(name -> site.create(name, 1));
    site.run(backupOf("a", "b", "c")).requireSuccess();
    CyclicBarrier together = new CyclicBarrier(tables);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    site.runner =
        new TaskRunner() {
          @Override
          public <R extends Serializable> List<R> run(
              String description, List<? extends Task<R>> tasks) {
            if (threads.add(Thread.currentThread())) {
              assertThatCode(() -> together.await(1, TimeUnit.MINUTES)).doesNotThrowAnyException();
            }
            return TaskRunner.LOCAL.run(description, tasks);
          }
        };
    site.run(restoreOf("a", "b", "c").tableSuffix("2").numParallelRestores(tables))
        .requireSuccess();
    assertThat(threads).hasSize(tables);
    assertThat(List.of("a2", "b2", "c2")).map(site::rows).containsOnly(site.rows("a"));
  }

  @Test
  void fullEveryStartsANewChain() {
    site.create("t", 1);
    List<Outcome.Kind> kinds = new ArrayList<>();
    for (int day = 0; day < 4; day++) {
      kinds.add(site.backUp(backupOf("t").fullEvery(Duration.ofDays(2))).kind());
      site.pass(Duration.ofDays(1));
    }
    assertThat(kinds)
        .containsExactly(
            Outcome.Kind.FULL,
            Outcome.Kind.INCREMENTAL,
            Outcome.Kind.FULL,
            Outcome.Kind.INCREMENTAL);
  }

  @Test
  void fromMsBuildsOnAnEarlierBackup() {
    StoredTable table = site.create("t", 1);
    Outcome full = site.backUp("t");
    upsert(table, "a", 2);
    site.backUp("t");
    upsert(table, "b", 3);
    assertThat(site.backUp(backupOf("t").fromMs(full.toMs())).rows()).isEqualTo(2);
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
    assertThat(site.run(backupOf("t").fromMs(full.toMs() - 1)).toString())
        .contains("No backup ends at --fromMs");
  }

  @Test
  void timestampMsBacksUpThePastAndCanBeRepeated() {
    StoredTable table = site.create("t", 1);
    site.pass(Duration.ofSeconds(2));
    upsert(table, "later", 2);
    BackupOptions past = backupOf("t").timestampMs(Site.START_MS + 1000);
    assertThat(site.backUp(past).toMs())
        .isEqualTo(Site.START_MS + 1000)
        .isEqualTo(site.backUp(past).toMs());
    assertThat(site.restored("t")).containsExactly(row(1, "old"));
    assertThat(site.backUp("t").rows()).isEqualTo(1);
    assertThatThrownBy(() -> site.run(backupOf("t").timestampMs(Site.START_MS + 9000)))
        .hasMessageContaining("in the future");
  }

  @Test
  void splitSizeMakesMoreFiles() {
    site.create("t", IntStream.range(0, 200).toArray());
    assertThat(site.dataFiles(site.backUp(backupOf("t").splitSizeBytes(400))))
        .hasSizeGreaterThan(4);
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void storeThatCannotBeWrittenIsBackedUpWithANotice() {
    StoredTable table = site.create("t", 1);
    Site readOnly = site.reopen();
    readOnly.storeFaults.before(
        Faults.Call::changesFiles,
        () -> {
          throw new NotWrittenException("Permission denied.", null);
        });
    readOnly.backUp("t");
    upsert(table, "new", 2);
    assertThat(readOnly.backUp("t").kind()).isEqualTo(Outcome.Kind.INCREMENTAL);
    assertThat(readOnly.notices).hasSize(2).allMatch(notice -> notice.contains("cannot be pinned"));
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void rootWithoutAtomicCreateTakesBackups() {
    site.create("t", 1);
    site.rootFaults.before(
        call -> call.kind() == Faults.Kind.CREATE_IF_ABSENT,
        () -> {
          throw new NotWrittenException("Refused.", null);
        });
    site.backUp("t");
    assertThat(site.backups("t").finished())
        .singleElement()
        .matches(point -> !point.isMarkedUnfinished());
    assertThat(site.restored("t")).containsExactly(row(1, "old"));
  }

  /** The rival runs whole before the n-th operation on the root, with the same clock. */
  @Test
  void twoBackupsAtOnceDoNoHarm() {
    AtomicBoolean met = new AtomicBoolean(true);
    for (int n = 0; met.getAndSet(false); n++) {
      Site first = new Site(directory.resolve("race" + n));
      StoredTable table = first.create("t", 1);
      first.backUp("t");
      upsert(table, "a", 2);
      first.rootFaults.before(
          Faults.nth(n),
          () -> {
            met.set(true);
            upsert(table, "b", 3);
            first.reopen().backUp("t");
          });
      assertThat(first.backUp("t").kind()).as("rival at %d", n).isEqualTo(Outcome.Kind.INCREMENTAL);
      Site after = first.reopen();
      after.backUp("t");
      assertThat(after.restored("t")).as("rival at %d", n).isEqualTo(after.rows("t"));
      for (Point point : after.backups("t").finished()) {
        assertThat(new Verification(after.backups("t"), after.runner).fault(point)).isEmpty();
        assertThat(point.dataFiles()).hasSameSizeAs(point.manifest().files());
      }
    }
  }

  @Test
  void globRestoreLeavesOutTablesThatTheLastRunDidNotSee() {
    site.create("db.a", 1);
    site.create("db.gone", 2);
    site.create("other.a", 3);
    site.backUp("*");
    site.store.drop(TableName.parse("db.gone"), true);
    site.backUp("DB.*");

    assertThat(site.run(restoreOf("db.*").newDatabaseName("now")).outcomes())
        .extracting(Outcome::table)
        .containsExactly("now.a");
    assertThat(
            site.run(restoreOf("db.*").newDatabaseName("then").timestampMs(Site.START_MS))
                .outcomes())
        .extracting(Outcome::table)
        .containsExactly("then.a", "then.gone");
    assertThat(site.restored("db.gone")).containsExactly(row(2, "old"));
    assertThat(site.run(restoreOf("*.a").newDatabaseName("both")).toString())
        .contains("would both become 'both.a'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a*", "db.../../x", "impala::db.a b+%2F:é", "default.a.b"})
  void oddNameStaysWithinTheRoot(String name) {
    site.create(name, 1);
    site.create("ab", 2);
    assertThat(site.run(backupOf(name)).outcomes())
        .singleElement()
        .matches(outcome -> site.pathOf(outcome).getParent().getParent().equals(site.root));
    assertThat(site.restored(name)).containsExactly(row(1, "old"));
  }

  @Test
  void nameTooLongForADirectoryIsFoundByItsManifest() {
    String name = "é".repeat(200);
    site.create(name + "1", 1);
    site.create(name + "2", 2);
    site.run(backupOf("*")).requireSuccess();
    assertThat(site.restored(name + "2")).containsExactly(row(2, "old"));
  }
}
