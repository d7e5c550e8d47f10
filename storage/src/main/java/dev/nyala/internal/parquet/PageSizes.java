package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Compression;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How large pages are. Reading one row decodes a page of each column, which favours small ones;
 * compression and the cost of a page's header and index entries favour large ones.
 */
final class PageSizes {
  /** A page size, and by what factor a file may grow for its quicker point reads. */
  private record Choice(int bytes, double growth) {}

  static final int MAX_ROWS = 4096;

  /** A page's values take no more memory than this, unless it has a single row. */
  static final int MAX_BYTES = 256 << 10;

  /** Strings take several times as long to decode as numbers. */
  private static final int TEXT_KEY_ROWS = 1024;

  private static final List<Choice> SMALLER =
      List.of(new Choice(8 << 10, 1.05), new Choice(32 << 10, 1.02));
  private static final int MIDDLE_BYTES = 64 << 10;
  private static final int OVERHEAD_BYTES = 100;
  private static final long LONG_VALUE_BYTES = 512;

  private PageSizes() {}

  /** Where the page of the key columns ends that starts at a row. */
  static int keyPageEnd(Vector[] keys, int from, int to) {
    boolean hasText = Arrays.stream(keys).anyMatch(BytesVector.class::isInstance);
    return endWithin(keys, from, hasText ? Math.min(to, from + TEXT_KEY_ROWS) : to, MAX_BYTES);
  }

  /**
   * The smallest page size at which strings like these compress about as well as at the largest.
   */
  static int forStrings(BytesVector strings, int from, int to, ByteSink scratch) {
    scratch.truncate(0);
    for (int row = from; row < to && scratch.size() < MAX_BYTES; row++) {
      scratch.write(strings.data(), strings.start(row), strings.length(row));
    }
    Map<Integer, Double> shares = new HashMap<>();
    IntToDoubleFunction share =
        bytes ->
            shares.computeIfAbsent(Math.min(bytes, scratch.size()), n -> storedShare(scratch, n));
    for (Choice choice : SMALLER) {
      // Most text gains at the middle size already, which is far quicker to find out.
      if (scratch.size() >= 2 * choice.bytes()
          && IntStream.of(MIDDLE_BYTES, scratch.size())
              .allMatch(
                  larger ->
                      share.applyAsDouble(choice.bytes())
                          <= choice.growth() * share.applyAsDouble(larger))) {
        return choice.bytes();
      }
    }
    return MAX_BYTES;
  }

  /** Whether some values are so long that they make full pages without waiting for more. */
  static boolean areFilledBy(Vector values, int from, int to) {
    boolean areCodes = values instanceof BytesVector text && text.dictionary() != null;
    return !areCodes
        && values.byteSize(from, to) >= Math.max(2L * MAX_BYTES, LONG_VALUE_BYTES * (to - from));
  }

  private static double storedShare(ByteSink sample, int bytes) {
    ByteSink compressed = new ByteSink();
    Compression.compress(Physical.BYTES, sample.data(), 0, bytes, compressed);
    return (compressed.size() + OVERHEAD_BYTES) / (double) bytes;
  }

  /** The end of some rows, halved until they fit a size; they are at least one. */
  static int endWithin(Vector[] vectors, int from, int to, long maxBytes) {
    int end = to;
    while (end - from > 1 && bytes(vectors, from, end) > maxBytes) {
      // Powers of two keep the pages of different columns aligned.
      end = from + Integer.highestOneBit(end - from - 1);
    }
    return end;
  }

  private static long bytes(Vector[] vectors, int from, int to) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector.byteSize(from, to);
    }
    return bytes;
  }
}
