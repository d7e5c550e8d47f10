package dev.nyala.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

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
}
