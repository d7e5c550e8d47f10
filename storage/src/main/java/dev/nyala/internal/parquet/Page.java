package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Decoded rows of one column.
 *
 * @param values a value for each row; or, with codes, the values that they refer to
 * @param codes for each row, the index of its value
 * @param hasDictionary whether the values belong to many pages, and so never change
 */
record Page(int firstRow, int endRow, Vector values, int @Nullable [] codes, boolean hasDictionary)
    implements PageCache.Sized {
  boolean holds(int position) {
    return firstRow <= position && position < endRow;
  }

  /** Appends the rows at consecutive positions. */
  void appendRange(int from, int to, Vector into) {
    if (codes == null) {
      into.appendRange(values, from - firstRow, to - from);
    } else {
      appendValues(codes, from - firstRow, to - firstRow, into);
    }
  }

  /** Appends the rows at some positions, using a scratch array with room for as many. */
  void appendRows(int[] positions, int from, int to, int[] scratch, Vector into) {
    if (codes == null) {
      for (int i = from; i < to; i++) {
        scratch[i - from] = positions[i] - firstRow;
      }
    } else {
      for (int i = from; i < to; i++) {
        scratch[i - from] = codes[positions[i] - firstRow];
      }
    }
    appendValues(scratch, 0, to - from, into);
  }

  private void appendValues(int[] indexes, int from, int to, Vector into) {
    if (hasDictionary && into instanceof BytesVector strings) {
      strings.appendCoded((BytesVector) values, indexes, from, to);
    } else {
      into.appendRows(values, indexes, from, to);
    }
  }

  /** Without a dictionary, which is cached on its own. */
  @Override
  public long memoryBytes() {
    return (hasDictionary ? 0 : values.byteSize())
        + (codes == null ? 0 : (long) Integer.BYTES * codes.length);
  }
}
