package dev.nyala.internal.write;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotBufferTest {
  @Test
  void sortingFindsTheExtremeKeysInLaterChunks() {
    List<Column> columns = List.of(Column.of("id", ColumnType.Scalar.BIGINT).withId(0));
    SlotBuffer buffer = new SlotBuffer(columns, 1);
    int rows = 5000;
    for (long first : new long[] {10_000, 20_000, 0, 40_000, 30_000}) {
      LongVector ids = new LongVector(rows);
      LongStream.range(first, first + rows).forEach(ids::add);
      buffer.add(new Batch(new Vector[] {ids}, rows), IntStream.range(0, rows).toArray(), 0, rows);
    }

    SlotBuffer.Sorted sorted = buffer.sorted();

    KeyCodec codec = new KeyCodec(columns);
    assertThat(codec.decode(sorted.minKey())).containsExactly(0L);
    assertThat(codec.decode(sorted.maxKey())).containsExactly(44_999L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5000, 300_000})
  void shuffledRowsComeOutWholeAndInKeyOrder(int rows) {
    sortAndCheck(rows, 1, id -> id % 40);
  }

  @Test
  void longValuesThatSortTogetherDoNotMakeOneHugeBatch() {
    long largestBatch = sortAndCheck(100_000, 1, id -> id < 500 ? 64 << 10 : 1);

    // The long values take 27 MB, and a quarter of the buffer is 7 MB.
    assertThat(largestBatch).isLessThan(8 << 20);
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 8192, 20_000})
  void sortedStretchesInAnyOrderComeOutWhole(int stretch) {
    sortAndCheck(6 * stretch, stretch, id -> id % 40);
  }

  /** Shuffles stretches of ascending rows, and returns the bytes of the largest sorted batch. */
  private static long sortAndCheck(int rows, int stretch, IntUnaryOperator length) {
    List<Integer> stretches =
        IntStream.range(0, rows / stretch).boxed().collect(toCollection(ArrayList::new));
    Collections.shuffle(stretches, new Random(rows));
    int[] ids =
        stretches.stream()
            .flatMapToInt(n -> IntStream.range(n * stretch, (n + 1) * stretch))
            .toArray();
    List<Column> columns =
        List.of(
            Column.of("id", ColumnType.Scalar.BIGINT).withId(0),
            Column.of("cell", ColumnType.Scalar.BINARY).withId(1));
    SlotBuffer buffer = new SlotBuffer(columns, 1);
    for (int id : ids) {
      Batch row = Batch.of(columns, 1);
      ((LongVector) row.vector(0)).add(id);
      if (id % 7 == 3) {
        row.vector(1).appendNull();
      } else {
        ((BytesVector) row.vector(1)).add(cell(id, length));
      }
      buffer.add(row, new int[] {0}, 0, 1);
    }

    List<Integer> found = new ArrayList<>();
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    Consumer<Batch> check =
        batch -> {
          sizes.accept(batch.byteSize());
          BytesVector cells = (BytesVector) batch.vector(1);
          for (int row = 0; row < batch.size(); row++) {
            int id = (int) ((LongVector) batch.vector(0)).get(row);
            found.add(id);
            assertThat(cells.isNull(row) ? null : cells.get(row).toArray())
                .isEqualTo(id % 7 == 3 ? null : cell(id, length));
          }
        };
    buffer.sorted().batches().forEach(check);
    assertThat(found).isEqualTo(IntStream.range(0, rows).boxed().toList());
    return sizes.getMax();
  }

  private static byte[] cell(int id, IntUnaryOperator length) {
    byte[] cell = new byte[length.applyAsInt(id)];
    Arrays.fill(cell, (byte) id);
    return cell;
  }
}
