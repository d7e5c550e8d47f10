package dev.nyala.backup;

import static dev.nyala.backup.Site.backupOf;
import static dev.nyala.backup.Site.delete;
import static dev.nyala.backup.Site.restoreOf;
import static dev.nyala.backup.Site.row;
import static dev.nyala.backup.Site.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.nyala.backup.run.Outcome;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a chain of backups holds after each kind of change. */
class ChainTest extends SiteTest {
  @Test
  void rangesKeepTheirOwnHashLevelsAndTabletIds() {
    StoredTable table =
        site.create(
            "t",
            Site.simple()
                .range(
                    RangeSpec.between(200, 300)
                        .withHash(List.of(new HashSpec(List.of("k"), 5, 9)))));
    table.alter(List.of(new Alteration.DropRange(RangeSpec.between(0, 100), false)));
    upsert(table, "a", 107, 150, 207);
    site.backUp("t");
    site.restore(restoreOf("t").tableSuffix("2"));
    assertThat(site.table("t2").latest().shape()).isEqualTo(table.latest().shape());
    assertThat(site.table("t2").latest().tablets().stream().map(Tablet::id))
        .isEqualTo(table.latest().tablets().stream().map(Tablet::id).toList());
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -60_000})
  void eachWriteIsInOneBackupWhateverTheClockDoes(long stepMs) {
    StoredTable table = site.create("t", 1);
    Outcome full = site.backUp("t");
    site.pass(Duration.ofMillis(stepMs));
    upsert(table, "new", 2, 3);
    Outcome incremental = site.backUp("t");
    assertThat(List.of(full.rows(), incremental.rows(), site.backUp("t").rows()))
        .containsExactly(1L, 2L, 0L);
    assertThat(incremental.toMs()).isGreaterThan(full.toMs());
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void rangeThatIsDroppedAndAddedAgainHoldsOnlyItsNewRows() {
    StoredTable table = site.create("t", 1, 2, 150);
    site.backUp("t");
    RangeSpec range = RangeSpec.between(0, 100);
    table.alter(
        List.of(new Alteration.DropRange(range, false), new Alteration.AddRange(range, false)));
    upsert(table, "new", 5);
    assertThat(site.backUp("t").rows()).isEqualTo(1);
    assertThat(site.restored("t")).containsExactly(row(5, "new"), row(150, "old"));
  }

  @Test
  void valuesFollowTheirColumnsAndChainsTheirTables() {
    StoredTable table =
        site.create(
            "t",
            Site.simple().column("w", ColumnType.Scalar.STRING).column("c", ColumnType.Scalar.INT));
    Site.write(table, Operation.INSERT, List.of("k", "v", "w", "c"), List.of(row(1, "v", "w", 7)));
    Outcome first = site.backUp("t");
    table.alter(
        List.of(
            new Alteration.RenameColumn("v", "x"),
            new Alteration.RenameColumn("w", "v"),
            new Alteration.RenameColumn("x", "w"),
            new Alteration.DropColumn("c"),
            new Alteration.AddColumn(Column.of("c", ColumnType.Scalar.INT))));
    site.store.rename(TableName.parse("t"), TableName.parse("u"));
    site.create("t", 9);
    assertThat(site.run(backupOf("t", "u")).outcomes())
        .extracting(Outcome::kind)
        .containsExactly(Outcome.Kind.FULL, Outcome.Kind.INCREMENTAL);

    assertThat(site.restored("t")).containsExactly(row(9, "old"));
    assertThat(site.restored(restoreOf("t").timestampMs(first.toMs())))
        .containsExactly(row(1, "v", "w", 7));
    site.restore(restoreOf("u").tableSuffix("2"));
    assertThat(site.rows("u2")).containsExactly(row(1, "v", "w", null));
    assertThat(site.spec("u2").columns())
        .extracting(Column::name)
        .containsExactly("k", "w", "v", "c");
  }

  @Test
  void incrementalHoldsNetChangesAndSurvivesRetriedTasks() {
    StoredTable table = site.create("t", 2, 3, 4, 5);
    List<Throwable> failures = new ArrayList<>();
    site.runner = twice(failures);
    site.backUp("t");
    upsert(table, "brief", 1);
    delete(table, 1, 2, 4);
    upsert(table, "again", 2);
    IntStream.range(0, 5).forEach(i -> upsert(table, "v" + i, 3));
    Outcome incremental = site.backUp("t");

    assertThat(incremental.rows()).isEqualTo(3);
    assertThat(site.dataFiles(incremental))
        .hasSameSizeAs(site.backups("t").finished().get(1).manifest().files());
    site.storeFaults.after(Faults.once(call -> call.kind() == Faults.Kind.WRITE), Faults::fail);
    assertThat(site.restored("t")).containsExactly(row(2, "again"), row(3, "v4"), row(5, "old"));
    assertThat(failures).hasSize(1);
  }

  /** Runs every task once in vain, as a failed or speculative attempt does. */
  private static TaskRunner twice(List<Throwable> failures) {
    return new TaskRunner() {
      @Override
      public <R extends Serializable> List<R> run(
          String description, List<? extends Task<R>> tasks) {
        tasks.stream()
            .map(task -> catchThrowable(task::call))
            .filter(Objects::nonNull)
            .forEach(failures::add);
        return TaskRunner.threads(1).run(description, tasks);
      }
    };
  }

  @Test
  void everyTypeSurvivesAsValueDefaultAndBound() {
    StoredTable table = EveryType.create(site, "t");
    site.backUp("t");
    EveryType.change(table);
    site.backUp("t");
    site.restore(restoreOf("t").tableSuffix("2"));
    assertThat(site.rows("t2")).isEqualTo(site.rows("t")).hasSize(2);
    assertThat(site.spec("t2")).isEqualTo(site.spec("t"));
  }

  @Test
  void emptyTableAndEmptyIncrementalRestore() {
    site.create("t", Site.simple());
    assertThat(site.dataFiles(site.backUp("t"))).hasSize(1);
    assertThat(site.backUp("t").kind()).isEqualTo(Outcome.Kind.INCREMENTAL);
    assertThat(site.restored("t")).isEmpty();
  }

  @Test
  void pinKeepsWhatTheNextIncrementalNeeds() {
    StoredTable table = site.create("t", IntStream.range(0, 200).toArray());
    site.backUp("t");
    upsert(table, "new", 1);
    compactAndExpire(table, Duration.ofDays(20));
    Outcome outcome = site.backUp("t");
    assertThat(List.of(outcome.kind(), outcome.rows()))
        .containsExactly(Outcome.Kind.INCREMENTAL, 1L);
    assertThat(table.latest().pins())
        .extracting(Pin::name)
        .containsExactly("backup to " + site.root);
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void lapsedPinLeadsToAFullBackupThatSaysWhy() {
    StoredTable table = site.create("t", 1, 2);
    site.backUp("t");
    delete(table, 1);
    compactAndExpire(table, Duration.ofDays(31));
    assertThat(site.backUp("t").kind()).isEqualTo(Outcome.Kind.FULL);
    assertThat(site.notices)
        .singleElement()
        .asString()
        .contains("taking a full backup", "history no longer has version 1");
    assertThat(site.restored("t")).containsExactly(row(2, "old"));
  }

  private void compactAndExpire(StoredTable table, Duration wait) {
    Compaction.full(table, site.runner);
    site.pass(wait);
    Cleanup.expire(table, Instant.ofEpochMilli(site.nowMs.get()));
  }

  @Test
  void runFixesEveryVersionAtItsStartAndSurvivesExpiry() {
    site.create("a", 1);
    StoredTable later = site.create("b", 1);
    site.rootFaults.before(
        Faults.once(Faults.Call::changesFiles),
        () -> {
          upsert(later, "too late", 1, 2);
          compactAndExpire(later, Duration.ofSeconds(1));
        });
    site.run(backupOf("a", "b").numParallelBackups(1)).requireSuccess();
    assertThat(site.restored("b")).containsExactly(row(1, "old"));
  }

  @Test
  void incrementalReadsNoFileOfAnUnchangedTablet() {
    StoredTable table = site.create("t", 1, 2, 3, 150, 151, 152);
    site.backUp("t");
    List<String> untouched = table.latest().tablets(1).stream().flatMap(Tablet::files).toList();
    upsert(table, "new", 1);
    site.storeFaults.takeCalls();
    site.backUp("t");
    assertThat(untouched).isNotEmpty();
    assertThat(site.storeFaults.takeCalls())
        .noneMatch(call -> untouched.stream().anyMatch(call.file()::endsWith));
  }

  @Test
  void autoIncrementingIdsGoOnAfterARestore() {
    StoredTable table = site.create("t", Site.simple().nonUniqueKey(true));
    Site.write(table, Operation.INSERT, List.of("k", "v"), List.of(row(1, "a"), row(1, "b")));
    Site.write(
        table, Operation.DELETE, List.of("k", Schema.AUTO_INCREMENTING_ID), List.of(row(1, 2)));
    site.backUp("t");
    site.restore(restoreOf("t").tableSuffix("2"));
    Site.write(site.table("t2"), Operation.INSERT, List.of("k", "v"), List.of(row(1, "c")));
    assertThat(site.rows("t2")).containsExactly(row(1, 1L, "a"), row(1, 3L, "c"));
  }

  /** The wide table's files are merged two at a time. */
  @ParameterizedTest
  @CsvSource({"0, 40000", "400, 300"})
  void largeOrWideChainRestores(int moreColumns, int keys) {
    TableSpec.Builder spec = Site.simple().ranges(List.of(RangeSpec.ALL));
    IntStream.range(0, moreColumns).forEach(i -> spec.column("c" + i, ColumnType.Scalar.INT));
    StoredTable table = site.create("t", spec);
    for (int every : new int[] {1, 2, 3, 7}) {
      upsert(
          table, "v" + every, IntStream.range(0, keys).filter(key -> key % every == 0).toArray());
      delete(table, IntStream.range(0, keys).filter(key -> key % (every + 10) == 0).toArray());
      site.backUp("t");
    }
    site.create("t_loaded", Site.simple().ranges(List.of(RangeSpec.ALL)));
    site.restore(restoreOf("t").tableSuffix("_loaded").createTables(false));
    assertThat(site.restored("t")).isEqualTo(site.rows("t")).isEqualTo(site.rows("t_loaded"));
  }

  @Test
  void chainThatFormatVersion1WroteRestores() {
    Site old =
        new Site(
            directory,
            Path.of("../test-data/backup-v1").toAbsolutePath().normalize(),
            Site.START_MS);
    StoredTable expected = EveryType.create(old, "expected");
    assertThat(old.restored(restoreOf("shop.every_type").timestampMs(Site.START_MS)))
        .isEqualTo(Site.rows(expected));
    EveryType.change(expected);
    old.restore(restoreOf("shop.every_type"));
    assertThat(old.rows("shop.every_type")).isEqualTo(Site.rows(expected));
    assertThat(old.spec("shop.every_type")).isEqualTo(old.spec("expected"));
  }
}
