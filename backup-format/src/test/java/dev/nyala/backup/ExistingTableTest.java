package dev.nyala.backup;

import static dev.nyala.backup.Site.backupOf;
import static dev.nyala.backup.Site.delete;
import static dev.nyala.backup.Site.restoreOf;
import static dev.nyala.backup.Site.row;
import static dev.nyala.backup.Site.upsert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Restores under a name that is taken. The source is t, and the target t2. */
class ExistingTableTest extends SiteTest {
  private StoredTable source;
  private Outcome full;

  @BeforeEach
  void backUpSource() {
    source = site.create("t", 1, 2, 3);
    full = site.backUp("t");
  }

  private static RestoreOptions target() {
    return restoreOf("t").tableSuffix("2");
  }

  private void change() {
    delete(source, 1);
    upsert(source, "new", 2);
    site.backUp("t");
  }

  @Test
  void takenNameIsRefusedAndAMissingTableIsNotLoaded() {
    assertThat(site.refusal(restoreOf("t"))).contains("'default.t' exists", "--replace");
    assertThat(site.refusal(target().createTables(false))).contains("'default.t2' does not exist");
    assertThat(site.refusal(target().timestampMs(full.toMs() - 1)))
        .contains("Its first is " + full.toMs());
    assertThat(site.refusal(restoreOf("u"))).contains("no backup of 'u'", "It has: t");
  }

  @Test
  void dryRunChangesNothing() {
    site.storeFaults.takeCalls();
    assertThat(site.restore(target().dryRun(true)).toString())
        .startsWith("default.t2: would be restored from backup " + full.toMs());
    assertThat(site.storeFaults.takeCalls()).noneMatch(Faults.Call::changesFiles);
  }

  @Test
  void replaceIsOneCommitThatCanBeRolledBack() {
    delete(source, 1, 2);
    source.alter(List.of(new Alteration.DropColumn("v")));
    long before = source.latest().version();
    assertThat(site.restore(restoreOf("t").replace(true)).kind()).isEqualTo(Outcome.Kind.REPLACED);
    assertThat(source.latest().version()).isEqualTo(before + 1);
    assertThat(site.rows("t")).containsExactly(row(1, "old"), row(2, "old"), row(3, "old"));
    assertThat(site.backUp("t").kind()).isEqualTo(Outcome.Kind.FULL);
    source.rollback(before);
    assertThat(site.rows("t")).containsExactly(row(3));
  }

  @Test
  void loadKeepsOtherRowsAndColumnsAndAppliesDeletes() {
    source.alter(
        List.of(new Alteration.AddColumn(Column.of("n", ColumnType.Scalar.INT).withDefault(5))));
    change();
    StoredTable table =
        site.create(
            "t2",
            TableSpec.builder()
                .column("own", ColumnType.Scalar.INT)
                .column("K", ColumnType.Scalar.BIGINT)
                .column("V", ColumnType.Scalar.STRING)
                .primaryKey("k")
                .hash(3, "k"));
    Site.write(
        table,
        Operation.INSERT,
        List.of("own", "k", "v"),
        List.of(row(7, 1, "x"), row(8, 2, "x"), row(9, 999, "x")));
    long before = table.latest().version();

    assertThat(site.restore(target().createTables(false)).kind()).isEqualTo(Outcome.Kind.LOADED);
    assertThat(
            table.history().stream()
                .filter(commit -> commit.version() > before)
                .map(CommitInfo::operation))
        .containsOnlyOnce("load backup");
    assertThat(site.rows("t2"))
        .containsExactly(row(8, 2L, "new", 5), row(null, 3L, "old", 5), row(9, 999L, "x", 5));
  }

  @Test
  void loadThatCannotWorkChangesNothing() {
    site.create("t2", Site.simple().primaryKey("k", "v"));
    assertThat(site.refusal(target().createTables(false)))
        .contains("has the key (k, v), but the source has (k)");
    site.create("t3", TableSpec.builder().column("k", ColumnType.Scalar.TINYINT).primaryKey("k"));
    assertThat(site.refusal(target().tableSuffix("3").createTables(false)))
        .contains("'k' is INT in the source", "TINYINT");
    StoredTable narrow = site.create("t4", Site.simple().ranges(List.of(RangeSpec.between(0, 2))));
    assertThat(site.refusal(target().tableSuffix("4").createTables(false))).contains("range");
    assertThat(narrow.latest().version()).isZero();
  }

  @Test
  void standbyReadsOnlyTheNewerBackups() {
    site.restore(target());
    change();
    List<String> older = site.dataFiles(full).stream().map(Path::toString).toList();
    site.rootFaults.takeCalls();
    assertThat(site.restore(target().createTables(false)).kind()).isEqualTo(Outcome.Kind.ADVANCED);
    assertThat(site.rootFaults.takeCalls()).noneMatch(call -> older.contains(call.file()));
    assertThat(site.rows("t2")).isEqualTo(site.rows("t"));

    site.backUp("t2");
    long version = site.table("t2").latest().version();
    assertThat(site.restore(target().createTables(false)).kind()).isEqualTo(Outcome.Kind.CURRENT);
    assertThat(site.table("t2").latest().version()).isEqualTo(version);
  }

  @Test
  void standbyStaysInFewFiles() {
    site.restore(target());
    for (int i = 0; i < 40; i++) {
      upsert(source, "new", 100 + i);
      site.backUp("t");
      assertThat(site.restore(target().createTables(false)).kind())
          .isEqualTo(Outcome.Kind.ADVANCED);
    }
    assertThat(site.table("t2").latest().tablets())
        .allMatch(tablet -> tablet.rowSets().size() < 15);
    assertThat(site.rows("t2")).isEqualTo(site.rows("t"));
  }

  @Test
  void standbyCrossesANewFullBackup() {
    site.restore(target());
    delete(source, 1);
    site.backUp(backupOf("t").forceFull(true));
    site.restore(target().createTables(false));
    change();
    assertThat(site.restore(target().createTables(false)).kind()).isEqualTo(Outcome.Kind.ADVANCED);
    assertThat(site.rows("t2")).isEqualTo(site.rows("t"));
  }

  @Test
  void standbyThatWasWrittenKeepsItsOwnRows() {
    site.restore(target());
    upsert(site.table("t2"), "mine", 3, 4);
    change();
    assertThat(site.restore(target().createTables(false)).kind()).isEqualTo(Outcome.Kind.LOADED);
    assertThat(site.notices)
        .anyMatch(notice -> notice.contains("has changed since its last restore"));
    assertThat(site.rows("t2")).containsExactly(row(2, "new"), row(3, "old"), row(4, "mine"));
  }

  @Test
  void writeDuringAnAdvanceIsNotLost() {
    site.restore(target());
    change();
    site.rootFaults.before(
        Faults.once(call -> call.kind() == Faults.Kind.OPEN),
        () -> upsert(site.table("t2"), "mine", 4));
    assertThat(site.refusal(target().createTables(false)))
        .contains("was written while it was being restored");
    assertThat(site.rows("t2")).hasSize(4);
  }

  @Test
  void restoredTableHasItsRangeRetentionSuspended() {
    TableSpec.Builder spec =
        TableSpec.builder()
            .column("day", ColumnType.Scalar.DATE)
            .primaryKey("day")
            .rangeColumns("day")
            .range(RangeSpec.between("2025-06-01", "2025-07-01"))
            .range(RangeSpec.between("2026-01-01", "2027-01-01"))
            .property("range_retention", "30 days");
    Site.write(
        site.create("days", spec), Operation.INSERT, List.of("day"), List.of(row("2025-06-02")));
    site.backUp("days");
    site.pass(Duration.ofDays(300));
    site.restore(restoreOf("days").tableSuffix("2"));
    Site.write(site.table("days2"), Operation.INSERT, List.of("day"), List.of(row("2026-04-01")));
    Cleanup.run(site.table("days2"));
    assertThat(site.rows("days2")).hasSize(2);
    assertThat(site.notices)
        .singleElement()
        .asString()
        .contains("range_retention is suspended", "range_retention_suspended");
  }

  @Test
  void loadAppliesDeletesAcrossASplitARehashAndAMerge() {
    upsert(source, "old", 4, 60, 70, 150);
    delete(source, 1);
    site.backUp("t");
    delete(source, 2);
    Repartition.split(source, List.of(List.of(50)), site.runner);
    site.backUp("t");
    delete(source, 60);
    Repartition.rehash(
        source, RangeSpec.between(50, 100).withHash(List.of(HashSpec.of(3, "k"))), site.runner);
    site.backUp("t");
    delete(source, 3);
    Repartition.merge(source, RangeSpec.between(0, 100), site.runner);
    source.alter(List.of(new Alteration.DropRange(RangeSpec.between(100, 200), false)));
    site.backUp("t");
    Site.write(
        site.create("t2", Site.simple().column("own", ColumnType.Scalar.INT)),
        Operation.INSERT,
        List.of("k", "v", "own"),
        IntStream.of(1, 2, 3, 4, 5, 60, 70, 150).mapToObj(key -> row(key, "x", key)).toList());

    site.restore(target().createTables(false));

    assertThat(site.rows("t2"))
        .containsExactly(row(4, "old", 4), row(5, "x", 5), row(70, "old", 70), row(150, "x", 150));
  }

  @Test
  void loadKeepsTheRowsOfTheDroppedPartOfASplitRange() {
    upsert(source, "old", 60);
    site.backUp("t");
    delete(source, 1);
    Repartition.split(source, List.of(List.of(50)), site.runner);
    source.alter(List.of(new Alteration.DropRange(RangeSpec.between(50, 100), false)));
    site.backUp("t");
    site.create("t2", 1, 60);

    site.restore(target().createTables(false));

    assertThat(site.rows("t2")).containsExactly(row(2, "old"), row(3, "old"), row(60, "old"));
  }

  @Test
  void writeWhileAStandbyCrossesAFullBackupIsNotLost() {
    site.restore(target());
    site.backUp(backupOf("t").forceFull(true));
    site.rootFaults.before(
        Faults.once(call -> call.kind() == Faults.Kind.OPEN),
        () -> upsert(site.table("t2"), "mine", 4));
    assertThat(site.refusal(target().createTables(false)))
        .contains("was written while it was being restored");
    assertThat(site.rows("t2")).contains(row(4, "mine"));
  }

  @Test
  void loadOfAnEarlierBackupSaysThatNewerKeysStay() {
    change();
    site.restore(target());
    site.restore(target().createTables(false).timestampMs(full.toMs()));
    assertThat(site.notices).singleElement().asString().contains("newer keys stay", "--replace");
  }

  @Test
  void earlierNameOverwritesNoTable() {
    site.store.rename(TableName.parse("t"), TableName.parse("u"));
    site.backUp("u");
    upsert(site.table("u"), "mine", 1);
    assertThat(site.refusal(restoreOf("t").replace(true))).contains("would overwrite 'default.u'");
    assertThat(site.refusal(restoreOf("t").createTables(false))).contains("would overwrite");
    assertThat(site.rows("u")).contains(row(1, "mine"));
  }

  @Test
  void decimalKeyThatIsTooMuchWiderIsExplained() {
    IntFunction<TableSpec.Builder> keyed =
        precision ->
            TableSpec.builder().column("k", new ColumnType.Decimal(precision, 0)).primaryKey("k");
    Site.write(site.create("d", keyed.apply(9)), Operation.INSERT, List.of("k"), List.of(row(1)));
    site.backUp("d");
    site.create("d18", keyed.apply(18));
    site.create("d30", keyed.apply(30));
    assertThat(site.restore(restoreOf("d").tableSuffix("18").createTables(false)).rows()).isOne();
    assertThat(site.refusal(restoreOf("d").tableSuffix("30").createTables(false)))
        .contains("Key column 'k'", "nyala table copy");
  }
}
