package dev.nyala.internal.write;

import static dev.nyala.client.TestTables.KV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.parquet.KeyFinder;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import dev.nyala.schema.WriteResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes with enough rows that tasks give tablets files of their own. */
class LargeWriteTest extends TableFixture {
  private static final String PADDING = "x".repeat(200);

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void overlappingTasksInAnyOrderGiveTheLastValueOfEachKey(long seed) {
    Random random = new Random(seed);
    create(
        KV.toBuilder()
            .column(Column.of("w", ColumnType.Scalar.INT).withDefault(7))
            .hash(2, "k")
            .build());
    TreeMap<Integer, List<Object>> expected = new TreeMap<>();
    for (int round = 0; round < 4; round++) {
      boolean partial = random.nextBoolean();
      // Short rows are spilled, and long ones get files of their own.
      String padding = random.nextBoolean() ? "-" : PADDING;
      Write write =
          write(Operation.UPSERT)
              .columns(partial ? List.of("k", "v") : List.of("k", "v", "w"))
              .begin();
      List<Staged> staged = new ArrayList<>();
      for (int task = 0; task < 2; task++) {
        List<List<Object>> rows = new ArrayList<>();
        for (int k : keys(random)) {
          List<Object> whole =
              List.of(
                  k,
                  round + padding + rows.size(),
                  partial ? expected.getOrDefault(k, List.of(0, 0, 7)).get(2) : round);
          expected.put(k, whole);
          rows.add(whole);
        }
        staged.add(TestTables.stage(write, task, rows));
      }
      write.commit(staged, TaskRunner.LOCAL);

      assertThat(contents().equals(List.copyOf(expected.values()))).as("round %d", round).isTrue();
    }
    table.compact();
    assertThat(contents().equals(List.copyOf(expected.values()))).isTrue();
  }

  /** Sorted, shuffled, with repeats, sorted twice over, or in sorted stretches. */
  private static List<Integer> keys(Random random) {
    int start = random.nextInt(60_000);
    List<Integer> keys =
        IntStream.range(start, start + 30_000)
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    switch (random.nextInt(5)) {
      case 3 -> Collections.rotate(keys, random.nextInt(keys.size()));
      case 0 -> Collections.shuffle(keys, random);
      case 1 -> keys.replaceAll(k -> start + random.nextInt(20_000));
      case 2 -> keys.addAll(List.copyOf(keys));
      default -> {}
    }
    return keys;
  }

  @Test
  void aLongShuffledRunKnowsItsLowestAndHighestKey() {
    create(KV);
    List<List<Object>> shuffled = new ArrayList<>(rows(0, 30_000, "a"));
    Collections.shuffle(shuffled, new Random(1));

    Run run = TestTables.stage(write(Operation.INSERT).begin(), 0, shuffled).runs.get(0);

    KeyCodec codec = new KeyCodec(table.schema().keyColumns());
    assertThat(List.of(codec.decode(run.minKey()), codec.decode(run.maxKey())))
        .containsExactly(List.of(0), List.of(29_999));
  }

  @Test
  void aLoadIsWrittenOnceAndStillChecksItsKeys() {
    create(KV);
    Write write = write(Operation.INSERT).begin();
    List<Staged> staged =
        List.of(
            TestTables.stage(write, 0, rows(0, 20_000, PADDING)),
            TestTables.stage(write, 1, rows(20_000, 40_000, PADDING)));
    Set<String> stagedFiles = filesOnDisk();
    write.commit(staged, TaskRunner.LOCAL);

    assertThat(filesInUse()).hasSize(2).isEqualTo(stagedFiles);
    assertThatThrownBy(() -> commit(write(Operation.INSERT).begin(), rows(39_999, 60_000, PADDING)))
        .hasMessageContainingAll("1 row has", "(k=39999)");
    assertThat(filesOnDisk()).isEqualTo(stagedFiles);
  }

  @Test
  void tasksWhoseKeysInterleaveAreCheckedAgainstEachOther() {
    create(KV);
    List<List<Object>> all = rows(0, 60_000, PADDING);
    List<List<Object>> even = all.stream().filter(row -> (Integer) row.get(0) % 2 == 0).toList();
    List<List<Object>> odd = all.stream().filter(row -> (Integer) row.get(0) % 2 == 1).toList();
    Function<List<List<Object>>, WriteResult> loadBeside =
        others -> {
          Write write = write(Operation.INSERT).begin();
          return write.commit(
              List.of(TestTables.stage(write, 0, even), TestTables.stage(write, 1, others)),
              TaskRunner.LOCAL);
        };

    assertThatThrownBy(
            () ->
                loadBeside.apply(
                    Stream.concat(odd.stream().limit(29_999), Stream.of(all.get(59_998))).toList()))
        .hasMessageContainingAll("1 row has", "(k=59998)");
    assertThat(loadBeside.apply(odd).inserted()).isEqualTo(60_000);
    assertThat(contents().equals(all)).isTrue();
  }

  @Test
  void moreRowsOfOneNonUniqueKeyThanAChunkHoldsGetIdsInOrder() {
    create(KV.toBuilder().nonUniqueKey(true).build());

    commit(
        write(Operation.INSERT).columns(List.of("k", "v")).begin(),
        IntStream.rangeClosed(1, 70_000).mapToObj(n -> List.of(7, "" + n)).toList());

    assertThat(contents())
        .hasSize(70_000)
        .allMatch(row -> row.get(1).toString().equals(row.get(2)));
  }

  @Test
  void filesGrowWithTasksPlusTablets() {
    create(KV.toBuilder().hash(10, "k").build());
    Write write = write(Operation.INSERT).begin();
    List<Staged> staged =
        IntStream.range(0, 40)
            .mapToObj(
                task -> TestTables.stage(write, task, rows(100 * task, 100 * task + 100, "a")))
            .toList();
    assertThat(filesOnDisk()).hasSize(40);

    write.commit(staged, TaskRunner.LOCAL);

    assertThat(filesOnDisk()).hasSize(10);
    assertThat(contents()).isEqualTo(rows(0, 4000, "a"));
  }

  @Test
  void aSmallUpsertCostsTheSameInALargeTable() {
    long[] written = new long[2];
    for (int i = 0; i < 2; i++) {
      int size = i == 0 ? 20_000 : 1_000_000;
      stored = warehouse.create(TableName.parse("t" + size), KV);
      commit(write(Operation.INSERT).begin(), rows(0, size, "a"));
      RowSet loaded = stored.latest().tablets().iterator().next().rowSets().get(0);
      List<List<Object>> spread =
          IntStream.range(0, 100).mapToObj(k -> List.<Object>of(k * (size / 100), "b")).toList();
      commit(write(Operation.UPSERT).begin(), spread);
      written[i] =
          stored.files().directory().list("data").stream().mapToLong(FileStore.Entry::bytes).sum()
              - loaded.bytes();

      BytesVector keys = new BytesVector(0);
      spread.forEach(
          row ->
              keys.add(
                  new KeyCodec(stored.latest().schema().keyColumns())
                      .encode(row.subList(0, 1))
                      .toArray()));
      try (ParquetFile file = ParquetFile.openUncached(stored.files().slice(loaded))) {
        KeyFinder finder = file.keyFinder(stored.latest().schema().keyColumns());
        finder.find(keys, 0, 100, new int[100]);
        assertThat(finder.pagesRead()).isBetween(1, 100);
      }
    }
    assertThat(written[1]).isLessThan(2 * written[0]);
  }
}
