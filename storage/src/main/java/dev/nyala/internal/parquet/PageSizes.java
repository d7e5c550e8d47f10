package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;

/**
 * How large pages are. Reading one row decodes a page of each column, which favours small ones;
 * compression and the cost of a page's header and index entries favour large ones.
 */
final class PageSizes {
  static final int MAX_ROWS = 4096;

  /** A page's values take no more memory than this, unless it has a single row. */
  static final int MAX_BYTES = 256 << 10;

  /** Strings take several times as long to decode as numbers. */
  private static final int TEXT_KEY_ROWS = 1024;

  private PageSizes() {}

  /** Where the page of the key columns ends that starts at a row. */
  static int keyPageEnd(Vector[] keys, int from, int to) {
    boolean hasText = Arrays.stream(keys).anyMatch(BytesVector.class::isInstance);
    return endWithin(keys, from, hasText ? Math.min(to, from + TEXT_KEY_ROWS) : to, MAX_BYTES);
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
