package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Compression;
import dev.nyala.internal.parquet.encoding.Compression.Repeats;
import dev.nyala.internal.vector.BytesVector;
import java.util.List;

/** How strings are paged and compressed, judged by compressing the first of them. */
record TextStorage(int pageBytes, Repeats repeats) {
  /**
   * A page size, by what factor a file may grow for its quicker point reads, and of how few values.
   */
  private record Choice(int bytes, double growth, int minValues) {}

  private static final List<Choice> SMALLER =
      List.of(new Choice(8 << 10, 1.05, 16), new Choice(32 << 10, 1.02, 0));
  private static final int OVERHEAD_BYTES = 100;

  /** Text that stays above this share of its size has few repeats, and is slow to search. */
  private static final double FEW_REPEATS = 0.45;

  /** Searching such text takes most of a load's time, so it has to save this share. */
  private static final double MIN_SEARCH_SAVING = 0.25;

  static TextStorage of(BytesVector strings, int from, int to, ByteSink sample) {
    sample.truncate(0);
    int end = from;
    for (; end < to && sample.size() < PageSizes.MAX_BYTES; end++) {
      sample.write(strings.data(), strings.start(end), strings.length(end));
    }
    if (sample.size() < 2 * SMALLER.get(0).bytes()) {
      return new TextStorage(PageSizes.MAX_BYTES, Repeats.OF_TEXT);
    }
    double searched = storedShare(Repeats.OF_TEXT, sample, sample.size());
    double unsearched =
        searched > FEW_REPEATS ? storedShare(Repeats.NEARBY, sample, sample.size()) : 1;
    boolean searches = searched <= (1 - MIN_SEARCH_SAVING) * unsearched;
    Repeats repeats = searches ? Repeats.OF_TEXT : Repeats.NEARBY;
    for (Choice choice : SMALLER) {
      if (sample.size() >= 2 * choice.bytes()
          && choice.bytes() >= (long) choice.minValues() * sample.size() / (end - from)
          && storedShare(repeats, sample, choice.bytes())
              <= choice.growth() * (searches ? searched : unsearched)) {
        return new TextStorage(choice.bytes(), repeats);
      }
    }
    return new TextStorage(PageSizes.MAX_BYTES, repeats);
  }

  private static double storedShare(Repeats repeats, ByteSink sample, int bytes) {
    ByteSink compressed = new ByteSink();
    Compression.compress(repeats, sample.data(), 0, bytes, compressed);
    return (compressed.size() + OVERHEAD_BYTES) / (double) bytes;
  }
}
