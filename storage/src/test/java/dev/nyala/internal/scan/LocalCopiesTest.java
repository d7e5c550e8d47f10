package dev.nyala.internal.scan;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.Mutation;
import dev.nyala.client.TableFixture;
import dev.nyala.internal.io.Threads;
import dev.nyala.internal.scan.RowFinder.Found;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reads by key give the same rows from the local copies as from the table's files. */
class LocalCopiesTest extends TableFixture {
  private static final int ROWS = 10_000;

  private Path scratch;
  private LocalCopies copies;

  @BeforeEach
  void beginCopies() throws IOException {
    scratch = Files.createDirectory(directory.resolve("scratch"));
    copies = new LocalCopies(scratch, 64 << 20);
  }

  @AfterEach
  void endCopies() {
    copies.end();
  }

  @Test
  void onlyABlockThatIsOftenReadIsCopied() {
    load();
    for (int read = 0; read < RowSetCopy.READS_BEFORE_COPY; read++) {
      assertThat(find(read).isCopied()).isFalse();
    }

    assertThat(find(4000).isCopied()).isTrue();
    assertThat(find(4000).values()).containsExactly(4000, "old");
    assertThat(find(5000).isCopied()).isFalse();
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void copiesFollowWritesRollbacksAndNewColumns() {
    load();
    long loaded = table.version();
    table.write(put(1, "new"), remove(2));
    readOften();

    assertThat(find(1).values()).containsExactly(1, "new");
    assertThat(find(2)).isNull();
    table.rollback(loaded);
    assertThat(find(2).isCopied()).isTrue();
    assertThat(find(2).values()).containsExactly(2, "old");
    table.alter(
        new Alteration.DropColumn("v"),
        new Alteration.AddColumn(Column.of("n", ColumnType.Scalar.BIGINT).withDefault(7L)));
    assertThat(find(2).values()).containsExactly(2, 7L);
    readOften();
    assertThat(find(2).isCopied()).isTrue();
    assertThat(find(2).values()).containsExactly(2, 7L);
  }

  @Test
  void threadsAgreeWithAModelWhileRowsChangeAndCopiesEnd() {
    create(
        TableSpec.builder()
            .column("v", ColumnType.Scalar.STRING)
            .column("n", ColumnType.Scalar.INT)
            .column("s", ColumnType.Scalar.STRING)
            .primaryKey("s", "n")
            .hash(2, "n")
            .build());
    Random random = new Random(1);
    Map<Integer, String> model = new HashMap<>();
    for (int round = 0; round < 6; round++) {
      List<Mutation> changes = new ArrayList<>();
      for (int n : random.ints(round % 2 == 0 ? ROWS : 50, 0, ROWS).distinct().toArray()) {
        if (model.containsKey(n) && random.nextInt(3) == 0) {
          model.remove(n);
          changes.add(Mutation.delete(row("s", textOf(n), "n", n)));
        } else {
          model.put(n, Long.toString(random.nextLong()).repeat(n % 500 == 0 ? 400 : 1));
          changes.add(Mutation.upsert(row("s", textOf(n), "n", n, "v", model.get(n))));
        }
      }
      table.write(changes);
      LocalCopies used = copies;
      KeyLookup lookup = new KeyLookup(stored, () -> used);
      Snapshot snapshot = stored.latest();
      boolean ends = round == 3;
      Threads.all(
          3,
          thread -> {
            for (int n = thread - 3; n < ROWS + 3; n += 3) {
              List<Object> key = List.of(textOf(n), n);
              assertThat(lookup.find(snapshot, columns -> key).map(values -> values.get(0)))
                  .isEqualTo(Optional.ofNullable(model.get(n)));
              if (ends && n == ROWS / 2) {
                used.end();
              }
            }
            return thread;
          });
      RowFinder finder = new RowFinder(stored, snapshot.shape());
      assertThat(
              model.keySet().stream()
                  .anyMatch(
                      n -> {
                        finder.aimAt(List.of(textOf(n), n));
                        return finder.find(snapshot, used).isCopied();
                      }))
          .isEqualTo(!ends);
      copies = ends ? new LocalCopies(scratch, 64 << 20) : copies;
    }
  }

  @Test
  void copyingStopsAtTheLimit() {
    copies = new LocalCopies(scratch, 1000);
    load();
    readOften();

    assertThat(IntStream.of(0, 5000, 9999).mapToObj(k -> find(k).isCopied()))
        .containsExactly(true, false, false);
  }

  @Test
  void rowsThatAreFarLargerThanTheyAreStoredAreCopiedOnlyInPart() throws IOException {
    create(KV);
    commit(write(Operation.INSERT).begin(), rows(0, 4000, "x".repeat(10_000)));
    readOften();

    assertThat(find(0).isCopied()).isTrue();
    assertThat(find(3999).values()).containsExactly(3999, "x".repeat(10_000));
    assertThat(copies.room().size()).isLessThan(20 << 20);
  }

  @Test
  void anInterruptedWriterKeepsTheFileOpen() throws IOException {
    byte[] read = new byte[2];
    Thread.currentThread().interrupt();
    long position = copies.room().append(new byte[] {1, 2, 3}, 3);
    assertThat(Thread.interrupted()).isTrue();

    copies.room().read(position + 1, read, 2);
    assertThat(read).containsExactly(2, 3);
  }

  @Test
  void newCopiesBeginWhenTheLastHaveEnded() {
    LocalCopies first = LocalCopies.current();
    assertThat(LocalCopies.current()).isSameAs(first);

    first.end();
    assertThat(LocalCopies.current()).isNotSameAs(first);
  }

  @Test
  void readsGoOnWithoutADirectoryOrAnAllowance() {
    load();
    for (LocalCopies none :
        List.of(
            new LocalCopies(scratch.resolve("missing"), 1 << 20), new LocalCopies(scratch, 0))) {
      copies = none;
      readOften();

      assertThat(find(3).isCopied()).isFalse();
      assertThat(find(3).values()).containsExactly(3, "old");
    }
  }

  @Test
  void anInterruptedReaderLeavesTheCopiesToOthers() {
    load();
    readOften();
    Snapshot snapshot = stored.latest();
    RowFinder finder = new RowFinder(stored, snapshot.shape());
    finder.aimAt(List.of(3));

    Thread.currentThread().interrupt();
    try {
      assertThat(finder.find(snapshot, copies).values()).containsExactly(3, "old");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(find(3).isCopied()).isTrue();
  }

  private static String textOf(int n) {
    return "a\0" + n % 7;
  }

  private void load() {
    create(KV);
    commit(write(Operation.INSERT).begin(), rows(0, ROWS, "old"));
  }

  private void readOften() {
    IntStream.iterate(0, k -> k < ROWS, k -> k + 100).forEach(this::find);
  }

  private Found find(int k) {
    Snapshot snapshot = stored.latest();
    RowFinder finder = new RowFinder(stored, snapshot.shape());
    finder.aimAt(List.of(k));
    return finder.find(snapshot, copies);
  }
}
