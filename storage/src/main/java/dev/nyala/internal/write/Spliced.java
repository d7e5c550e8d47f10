package dev.nyala.internal.write;

import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Buffered rows in another order that keeps long stretches of them together, as when a task reads
 * sorted files in any order. Each stretch is copied whole.
 *
 * @param chunks none is empty
 * @param order all rows, by their numbers through the chunks
 */
record Spliced(List<Column> columns, List<Batch> chunks, int[] order)
    implements SlotBuffer.Batches {
  private static final int MIN_AVERAGE_STRETCH = 256;

  static boolean suits(int[] order) {
    int stretches = 1;
    for (int place = 1; place < order.length; place++) {
      stretches += order[place] == order[place - 1] + 1 ? 0 : 1;
    }
    return stretches <= order.length / MIN_AVERAGE_STRETCH;
  }

  @Override
  public void forEach(Consumer<Batch> sink) {
    int[] firsts = new int[chunks.size() + 1];
    Arrays.setAll(firsts, i -> i == 0 ? 0 : firsts[i - 1] + chunks.get(i - 1).size());
    Batch batch = Batch.of(columns, 0);
    for (int place = 0, count; place < order.length; place += count) {
      int row = order[place];
      int found = Arrays.binarySearch(firsts, row);
      int chunk = found >= 0 ? found : -found - 2;
      int most = Math.min(order.length - place, firsts[chunk + 1] - row);
      count = 1;
      while (count < most && order[place + count] == row + count) {
        count++;
      }
      if (count == chunks.get(chunk).size()) {
        sink.accept(chunks.get(chunk));
      } else {
        batch.clear();
        batch.appendRange(chunks.get(chunk), row - firsts[chunk], count);
        sink.accept(batch);
      }
    }
  }
}
