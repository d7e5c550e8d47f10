package dev.nyala.internal.upkeep;

import static dev.nyala.client.TestTables.KV;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.RowChange;
import dev.nyala.client.Table;
import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.Operation;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest extends TableFixture {
  /** Compacts, with a rival's commits landing after the inputs have been read. */
  private void compactDuring(Consumer<Table> rival) {
    Consumer<Edit> step = once(() -> rival.accept(rival()));
    // The log asks the time just before it publishes.
    Clock hooked =
        new SettableClock(clock.instant()) {
          @Override
          public Instant instant() {
            step.accept(null);
            return super.instant();
          }
        };
    Compaction.full(TestTables.reopen(stored, hooked), TaskRunner.LOCAL);
  }

  private List<RowSet> rowSets() {
    return stored.latest().tablets().stream().flatMap(tablet -> tablet.rowSets().stream()).toList();
  }

  @Test
  void deathsThatLandMeanwhileAreCarriedOver() {
    create(KV);
    table.write(put(1, "a"), put(2, "a"), put(3, "a"));
    table.write(put(4, "a"));

    compactDuring(rival -> rival.write(remove(1), put(2, "b"), remove(4)));

    assertThat(table.history().get(4).operation()).isEqualTo("compact");
    assertThat(contents()).containsExactly(List.of(2, "b"), List.of(3, "a"));
  }

  @Test
  void rowsThatARollbackRevivesAreNotLost() {
    create(KV);
    table.write(put(1, "a"), put(2, "a"));
    long whole = table.write(put(3, "a")).version();
    table.write(remove(1));

    compactDuring(rival -> rival.rollback(whole));

    assertThat(contents()).isEqualTo(rows(1, 4, "a"));
  }

  @Test
  void twoCompactionsOfTheSameFilesDoubleNothing() {
    create(KV);
    table.write(put(1, "a"));
    table.write(put(2, "a"));

    compactDuring(Table::compact);

    assertThat(contents()).isEqualTo(rows(1, 3, "a"));
    assertThat(filesOnDisk()).hasSize(3);
  }

  @Test
  void aTruncateMeanwhileStands() {
    create(KV);
    table.write(put(1, "a"));
    table.write(put(2, "a"));

    compactDuring(rival -> rival.delete(Filter.ALL));

    assertThat(contents()).isEmpty();
  }

  @Test
  void aRowSetThatIsAThirdDeadIsRewritten() {
    create(KV);
    Random random = new Random(1);
    commit(
        write(Operation.INSERT).begin(),
        IntStream.range(0, 9000).mapToObj(k -> List.of(k, "v" + random.nextLong())).toList());
    table.delete(Filter.less("k", 2999));
    assertThat(rowSets().get(0).rows()).isEqualTo(9000);

    long deleted = table.write(remove(2999)).version();

    assertThat(rowSets()).singleElement().extracting(RowSet::rows).isEqualTo(6000);
    assertThat(table.changes(deleted, table.version())).isEmpty();
  }

  /** Five files fit. Of six, merging two first is enough. */
  @ParameterizedTest
  @CsvSource({"5, 1, 0", "6, 2, 4", "9, 2, 10", "30, 8, 74"})
  void ofMoreOverlappingFilesThanFitInMemoryOnlyTheExcessIsMergedEarly(
      int files, int merges, int rowsWrittenEarly) {
    create(KV);
    Snapshot empty = stored.latest();
    List<RowSet> inputs = new ArrayList<>();
    for (int k = 0; k < files; k++) {
      table.overwrite(Filter.ALL, List.of(put(k, "a"), put(files + k, "a")));
      inputs.addAll(rowSets());
    }
    TabletId id = new TabletId(0, 0);

    Rewritten merged =
        new Merge(
                TabletWriter.Destination.of(stored, empty),
                empty.schema(),
                id,
                empty.layout().slotOf(id),
                inputs)
            .call(1);

    assertThat(merged.files()).hasSize(merges);
    assertThat(merged.files().stream().mapToInt(this::rowsIn).sum())
        .isEqualTo(rowsWrittenEarly + 2 * files);
    stored.commit(
        "test",
        edit -> {
          edit.setTablet(Tablet.empty(id).withRowSets(merged.rowSets()));
          return true;
        });
    assertThat(contents()).isEqualTo(rows(0, 2 * files, "a"));
    assertThat(table.changes(files, files + 1).map(RowChange::operation))
        .hasSize(2 * files - 2)
        .containsOnly(Operation.INSERT);
  }

  private int rowsIn(String file) {
    long length = new File(stored.files().directory().describe(file)).length();
    try (ParquetFile parquet =
        ParquetFile.open(new FileSlice(stored.files().directory(), file, 0, length))) {
      return parquet.summary().rows();
    }
  }

  @Test
  void aFailedCompactionDoesNotFailTheWrite() throws IOException {
    create(KV);
    IntStream.range(0, 4).forEach(k -> table.write(put(k, "a")));
    Files.delete(Path.of(stored.files().directory().describe(rowSets().get(0).file())));

    assertThat(table.write(put(9, "a")).inserted()).isOne();
    assertThat(rowSets()).hasSize(5);
  }

  @Test
  void manySmallWritesBesideCompactionLeaveFewFilesAndTheRightRows() throws Exception {
    create(KV);
    AtomicBoolean writing = new AtomicBoolean(true);
    Table rival = rival();
    CompletableFuture<Void> compactor =
        CompletableFuture.runAsync(
            () -> {
              while (writing.get()) {
                rival.compact();
              }
            });
    Random random = new Random(1);
    TreeMap<Integer, List<Object>> expected = new TreeMap<>();
    try {
      for (int i = 0; i < 500; i++) {
        int k = random.nextInt(60);
        if (random.nextInt(3) == 0 && expected.remove(k) != null) {
          table.write(remove(k));
        } else {
          table.write(put(k, "v" + i));
          expected.put(k, List.of(k, "v" + i));
        }
        assertThat(rowSets().size()).isLessThan(12);
      }
    } finally {
      writing.set(false);
      compactor.get();
    }
    assertThat(contents()).isEqualTo(List.copyOf(expected.values()));
  }
}
