package dev.nyala.internal.write;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Mutation;
import dev.nyala.client.Table;
import dev.nyala.client.TableFixture;
import dev.nyala.error.NoSuchTableException;
import dev.nyala.error.NyalaException;
import dev.nyala.error.RefusedRowsException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each test lands a rival's commit between a write's reading of the table and its publishing. */
class WriteRaceTest extends TableFixture {
  private static final TableSpec RANGED =
      KV.toBuilder().rangeColumns("k").range(RangeSpec.between(0, 100)).build();

  private Write racing(Write.Builder write, Consumer<Table> rival) {
    return write.during(once(() -> rival.accept(rival()))).begin();
  }

  @Test
  void ofTwoInsertsOfOneKeyExactlyOneSucceeds() {
    create(KV);
    Write write =
        racing(
            write(Operation.INSERT),
            rival -> rival.write(Mutation.insert(row("k", 1, "v", "rival"))));

    assertThatThrownBy(() -> commit(write, rows(1, 2, "mine")))
        .isInstanceOf(RefusedRowsException.class);
    assertThat(contents()).isEqualTo(rows(1, 2, "rival"));
    assertThat(filesOnDisk()).isEqualTo(filesInUse());
  }

  @Test
  void aPartialUpsertIsCompletedAgainFromTheRivalsRow() {
    create(KV.toBuilder().column("w", ColumnType.Scalar.STRING).build());
    table.write(Mutation.insert(row("k", 1, "v", "a", "w", "a")));
    Write write =
        racing(
            write(Operation.UPSERT).columns(List.of("k", "v")),
            rival -> rival.write(Mutation.update(row("k", 1, "w", "rival"))));

    commit(write, rows(1, 2, "mine"));

    assertThat(contents()).containsExactly(List.of(1, "mine", "rival"));
  }

  @Test
  void rowsThatCompactionMovedAreFoundAgain() {
    create(KV);
    table.write(put(1, "a"));
    table.write(put(2, "a"));

    commit(racing(write(Operation.UPSERT), Table::compact), rows(1, 2, "b"));

    assertThat(contents()).containsExactly(List.of(1, "b"), List.of(2, "a"));
  }

  @Test
  void generatedIdsAreDerivedAgain() {
    create(KV.toBuilder().nonUniqueKey(true).build());

    commit(
        racing(
            write(Operation.INSERT).columns(List.of("k", "v")),
            rival -> rival.write(Mutation.insert(row("k", 1, "v", "rival")))),
        rows(1, 2, "mine"));

    assertThat(contents()).containsExactly(List.of(1, 1L, "rival"), List.of(1, 2L, "mine"));
  }

  @Test
  void rowsAreRoutedAgainWhenTheirRangeIsReplaced() {
    create(RANGED);
    RangeSpec hashed = RangeSpec.between(0, 50).withHash(List.of(HashSpec.of(3, "k")));

    commit(
        racing(
            write(Operation.INSERT),
            rival ->
                rival.alter(
                    new Alteration.DropRange(RangeSpec.between(0, 100), false),
                    new Alteration.AddRange(hashed, false))),
        rows(0, 20, "a"));

    assertThat(IntStream.range(0, 20)).allMatch(k -> table.get(k).isPresent());
    assertThat(stored.latest().tablets()).hasSize(3);
  }

  @Test
  void rowsOfADroppedRangeAreRefused() {
    create(RANGED);
    Write write =
        racing(
            write(Operation.INSERT),
            rival -> rival.alter(new Alteration.DropRange(RangeSpec.between(0, 100), false)));

    assertThatThrownBy(() -> commit(write, rows(0, 20, "a")))
        .hasMessageContaining("20 rows have a key that no range");
    assertThat(filesOnDisk()).isEmpty();
  }

  @Test
  void aDynamicOverwriteEmptiesOnlyTheRangesThatItAimedAt() {
    create(KV.toBuilder().rangeColumns("k").property("range_every", "VALUE").build());
    table.write(put(1, "a"), put(2, "a"));
    commit(write(Operation.INSERT).overwriteTouchedRanges().begin(), rows(1, 2, "b"));
    Write overtaken =
        racing(
            write(Operation.INSERT).overwriteTouchedRanges(),
            rival -> Repartition.merge(stored, RangeSpec.between(1, 3), TaskRunner.LOCAL));

    assertThatThrownBy(() -> commit(overtaken, rows(1, 2, "c")))
        .isInstanceOf(WriteConflictException.class);
    assertThatThrownBy(
            () -> commit(write(Operation.INSERT).overwriteTouchedRanges().begin(), rows(1, 2, "c")))
        .hasMessageContaining("several partitions");
    assertThat(contents()).containsExactly(List.of(1, "b"), List.of(2, "a"));
  }

  @Test
  void aStatementWhoseSnapshotHasExpiredIsAConflictAndNotDamage() {
    create(KV);
    table.write(put(1, "a"));
    table.write(put(2, "a"));
    Write update = write(Operation.UPDATE).readAt(stored.latest()).begin();
    table.compact();
    table.expire(clock.instant());

    assertThatThrownBy(() -> commit(update, rows(1, 2, "b")))
        .isInstanceOf(WriteConflictException.class)
        .hasMessageContaining("expired");
  }

  @Test
  void interruptingOneWriterFailsNoOther() throws Exception {
    create(KV);
    AtomicBoolean running = new AtomicBoolean(true);
    Thread victim =
        new Thread(
            () -> {
              while (running.get()) {
                Thread.currentThread().interrupt();
                try {
                  table.write(put(-1, "a"));
                } catch (NyalaException expected) {
                  // Its own writes may fail.
                }
              }
            });
    victim.start();
    try {
      IntStream.range(0, 100).forEach(k -> table.write(put(k, "a")));
    } finally {
      running.set(false);
      victim.join();
    }
    assertThat(table.scan().where(Filter.atLeast("k", 0)).count()).isEqualTo(100);
  }

  @Test
  void aColumnThatAWriteDropsAndAddsAgainSurvivesALostRace() {
    create(KV);
    List<Alteration> again =
        List.of(
            new Alteration.DropColumn("v"),
            new Alteration.AddColumn(Column.of("v", ColumnType.Scalar.STRING)));

    commit(
        racing(write(Operation.INSERT).alter(again), rival -> rival.write(put(0, "old"))),
        rows(1, 2, "new"));

    assertThat(contents()).containsExactly(Arrays.asList(0, null), List.of(1, "new"));
  }

  @Test
  void twoWritersThatAddColumnsKeepTheirOwnValues() {
    create(KV);
    Function<String, Alteration> add =
        name -> new Alteration.AddColumn(Column.of(name, ColumnType.Scalar.STRING));
    Write write =
        racing(
            write(Operation.UPSERT).alter(List.of(add.apply("mine"))).columns(List.of("k", "mine")),
            rival -> rival.alter(add.apply("theirs")));

    commit(write, rows(0, 20_000, "x".repeat(200)));

    assertThat(table.get(1).orElseThrow().toMap())
        .isEqualTo(row("k", 1, "v", null, "theirs", null, "mine", "x".repeat(200)));
  }

  @Test
  void aWriteToAReplacedOrDroppedTableFails() {
    create(KV);
    Write overtaken = write(Operation.INSERT).begin();
    commit(write(Operation.INSERT).replace(RANGED).begin(), rows(5, 6, "new"));

    assertThatThrownBy(() -> commit(overtaken, rows(0, 1, "a")))
        .isInstanceOf(WriteConflictException.class)
        .hasMessageContaining("replaced");
    assertThat(contents()).isEqualTo(rows(5, 6, "new"));
    assertThatThrownBy(
            () ->
                commit(
                    racing(write(Operation.INSERT), rival -> warehouse.drop(stored.name(), false)),
                    rows(0, 1, "a")))
        .isInstanceOf(NoSuchTableException.class);
  }

  @Test
  void aStatementFailsOnlyIfAKeyThatItWritesChanged() {
    create(RANGED);
    table.write(put(1, "a"), put(2, "a"), put(3, "a"));
    Snapshot scanned = stored.latest();
    table.write(put(2, "rival"), remove(3), put(4, "rival"));
    table.compact();
    Repartition.rehash(
        stored, RangeSpec.between(0, 100).withHash(List.of(HashSpec.of(2, "k"))), TaskRunner.LOCAL);

    commit(write(Operation.UPDATE).readAt(scanned).begin(), rows(1, 2, "mine"));

    for (int k = 2; k <= 4; k++) {
      List<List<Object>> changed = rows(k, k + 1, "mine");
      assertThatThrownBy(() -> commit(write(Operation.UPSERT).readAt(scanned).begin(), changed))
          .isInstanceOf(WriteConflictException.class)
          .hasMessageContaining("(k=" + k + ")");
    }
    assertThat(contents())
        .containsExactly(List.of(1, "mine"), List.of(2, "rival"), List.of(4, "rival"));
  }

  @Test
  void aStatementsDeletesApplyFirst() {
    create(KV);
    table.write(put(1, "a"), put(2, "b"));
    Write shift = write(Operation.INSERT).operationPerRow().readAt(stored.latest()).begin();
    Batch batch = Batch.of(Columns.union(shift.columns(), List.of(HiddenColumns.OPERATION)), 0);
    for (List<Object> row :
        List.<List<Object>>of(
            List.of(2, "a", Operation.INSERT),
            List.of(1, "a", Operation.DELETE),
            List.of(3, "b", Operation.INSERT),
            List.of(2, "b", Operation.DELETE))) {
      Values.append(batch.vector(0), ColumnType.Scalar.INT, row.get(0));
      Values.append(batch.vector(1), ColumnType.Scalar.STRING, row.get(1));
      Values.append(batch.vector(2), ColumnType.Scalar.INT, ((Operation) row.get(2)).ordinal());
    }
    batch.setSize(4);

    try (Stager stager = shift.plan().open(0)) {
      stager.add(batch);
      shift.commit(List.of(stager.finish()), TaskRunner.LOCAL);
    }

    assertThat(contents()).containsExactly(List.of(2, "a"), List.of(3, "b"));
  }

  @Test
  void aStatementMayRepeatAnImmutableValueButNotChangeIt() {
    create(KV);
    table.alter(new Alteration.SetImmutable("v", true));
    table.write(put(1, "a"));

    assertThat(
            commit(write(Operation.UPDATE).readAt(stored.latest()).begin(), rows(1, 2, "a"))
                .updated())
        .isOne();
    assertThatThrownBy(
            () -> commit(write(Operation.UPDATE).readAt(stored.latest()).begin(), rows(1, 2, "b")))
        .hasMessageContaining("immutable");
  }

  @Test
  void threadsShareCommitsAndABadWriteFailsAlone() throws Exception {
    create(KV);
    int threads = 8;
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Future<List<Long>>> versions = new ArrayList<>();
    for (int thread = 0; thread < threads; thread++) {
      int own = 1000 * (thread + 1);
      versions.add(pool.submit(() -> insertContested(own)));
    }
    List<Long> acknowledged = new ArrayList<>();
    for (Future<List<Long>> some : versions) {
      acknowledged.addAll(some.get());
    }
    pool.shutdown();

    // Each contested key was won once, with its winner's own key; each plain write succeeded.
    assertThat(acknowledged).hasSize(40 + threads * 40);
    assertThat(table.scan().count()).isEqualTo(2 * 40 + threads * 40);
    assertThat(new HashSet<>(acknowledged).size()).isLessThan(acknowledged.size());
  }

  private List<Long> insertContested(int own) {
    List<Long> versions = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      try {
        versions.add(
            table
                .write(Mutation.insert(row("k", i)), Mutation.insert(row("k", own + i)))
                .version());
      } catch (RefusedRowsException e) {
        assertThat(e).hasMessageContaining("(k=" + i + ")");
      }
      versions.add(table.write(put(own + 500 + i, "a")).version());
    }
    return versions;
  }
}
