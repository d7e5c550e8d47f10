package dev.nyala.internal.write;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Buffered rows in another order. Reads at random all over a large buffer would each miss the
 * processor's cache. So it picks out one section of the output at a time, in arrival order, and
 * then orders the rows of that far smaller copy.
 *
 * @param order all rows, by their numbers through the chunks
 */
record Reordered(List<Column> columns, List<Batch> chunks, int[] order)
    implements SlotBuffer.Batches {
  private static final long MIN_SECTION_BYTES = 4 << 20;
  private static final long MAX_SECTION_BYTES = 16 << 20;

  @Override
  public void forEach(Consumer<Batch> sink) {
    int[] starts = sectionStarts();
    Batch batch = Batch.of(columns, starts[1]);
    if (starts.length == 2) {
      Picks all = locate(order);
      batch.appendMixed(chunks, all.chunks, all.rows, 0, order.length);
      sink.accept(batch);
      return;
    }
    int[] orderInSection = new int[order.length];
    Picks picks = locate(groupBySection(starts, orderInSection));
    Batch section = Batch.of(columns, starts[1]);
    for (int i = 1; i < starts.length; i++) {
      section.clear();
      section.appendMixed(chunks, picks.chunks, picks.rows, starts[i - 1], starts[i]);
      batch.clear();
      batch.appendRows(section, orderInSection, starts[i - 1], starts[i]);
      sink.accept(batch);
    }
  }

  /** The places in the order at which sections start, and then its end. */
  private int[] sectionStarts() {
    long bytes = chunks.stream().mapToLong(Batch::byteSize).sum();
    // Each section costs a pass over the buffer, and is held twice beside it.
    long limit = Math.max(MIN_SECTION_BYTES, Math.min(bytes / 4, MAX_SECTION_BYTES));
    IntStream.Builder starts = IntStream.builder().add(0);
    if (bytes > limit) {
      long[] rowBytes = rowBytes();
      long taken = 0;
      for (int place = 0; place < order.length; taken += rowBytes[order[place++]]) {
        if (taken >= limit) {
          starts.add(place);
          taken = 0;
        }
      }
    }
    return starts.add(order.length).build().toArray();
  }

  /** Each row's own size, since long values may sort together. */
  private long[] rowBytes() {
    long[] bytes = new long[order.length];
    Arrays.fill(bytes, Long.BYTES * numberColumns());
    int first = 0;
    for (Batch chunk : chunks) {
      for (int column = 0; column < chunk.width(); column++) {
        Vector vector = chunk.vector(column);
        for (int row = 0; !(vector instanceof LongVector) && row < chunk.size(); row++) {
          bytes[first + row] += vector.byteSize(row, row + 1);
        }
      }
      first += chunk.size();
    }
    return bytes;
  }

  private long numberColumns() {
    return IntStream.range(0, columns.size())
        .filter(column -> chunks.get(0).vector(column) instanceof LongVector)
        .count();
  }

  /** The rows of each section in arrival order. Fills in what puts them in the wanted one. */
  private int[] groupBySection(int[] starts, int[] orderInSection) {
    int[] sectionOfRow = new int[order.length];
    int[] placeOfRow = new int[order.length];
    for (int section = 0; section + 1 < starts.length; section++) {
      for (int place = starts[section]; place < starts[section + 1]; place++) {
        sectionOfRow[order[place]] = section;
        placeOfRow[order[place]] = place;
      }
    }
    int[] grouped = new int[order.length];
    int[] counts = new int[starts.length];
    for (int row = 0; row < order.length; row++) {
      int section = sectionOfRow[row];
      orderInSection[placeOfRow[row]] = counts[section];
      grouped[starts[section] + counts[section]++] = row;
    }
    return grouped;
  }

  /** For each of some rows, its chunk and its place in that. */
  private record Picks(int[] chunks, int[] rows) {}

  private Picks locate(int[] rows) {
    int[] chunkOfRow = new int[rows.length];
    int[] firsts = new int[chunks.size() + 1];
    for (int chunk = 0; chunk < chunks.size(); chunk++) {
      firsts[chunk + 1] = firsts[chunk] + chunks.get(chunk).size();
      Arrays.fill(chunkOfRow, firsts[chunk], firsts[chunk + 1], chunk);
    }
    Picks picks = new Picks(new int[rows.length], new int[rows.length]);
    for (int i = 0; i < rows.length; i++) {
      picks.chunks[i] = chunkOfRow[rows[i]];
      picks.rows[i] = rows[i] - firsts[picks.chunks[i]];
    }
    return picks;
  }
}
