package dev.nyala.internal.vector;

import dev.nyala.schema.Bytes;
import java.util.Arrays;

/**
 * Byte strings: text as UTF-8, binary, encoded keys, and unscaled decimals of more than 18 digits
 * as 16 bytes of big-endian two's complement. A row is a slice of {@link #data}.
 */
public final class BytesVector extends Vector {
  private byte[] data;

  /** Row i spans offsets[i] up to offsets[i + 1]. */
  private int[] offsets;

  public BytesVector(int capacity) {
    data = new byte[4 * capacity];
    offsets = new int[capacity + 1];
  }

  public byte[] data() {
    return data;
  }

  public int start(int row) {
    return offsets[row];
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  public Bytes get(int row) {
    return Bytes.of(data, start(row), length(row));
  }

  public void add(byte[] bytes) {
    add(bytes, 0, bytes.length);
  }

  public void add(byte[] bytes, int start, int length) {
    int at = addUnfilled(length);
    System.arraycopy(bytes, start, data, at, length);
  }

  /** Adds {@code count} rows of the given lengths, whose bytes lie end to end. */
  public void addAll(byte[] bytes, int start, long[] lengths, int count) {
    reserve(count, 0);
    int end = offsets[size];
    for (int i = 0; i < count; i++) {
      end += (int) lengths[i];
      offsets[size + 1 + i] = end;
    }
    reserve(count, end - offsets[size]);
    System.arraycopy(bytes, start, data, offsets[size], end - offsets[size]);
    size += count;
  }

  /** Adds a row for the caller to fill, and returns its start. Call {@link #data} afterwards. */
  public int addUnfilled(int length) {
    int start = offsets[size];
    reserve(1, length);
    offsets[++size] = start + length;
    return start;
  }

  /** Compares two rows as unsigned bytes. */
  public int compare(int row, BytesVector other, int otherRow) {
    return Arrays.compareUnsigned(
        data,
        offsets[row],
        offsets[row + 1],
        other.data,
        other.offsets[otherRow],
        other.offsets[otherRow + 1]);
  }

  @Override
  public long byteSize(int from, int to) {
    return offsets[to] - offsets[from] + 4L * (to - from);
  }

  private void reserve(int rows, int bytes) {
    if (size + rows >= offsets.length) {
      offsets = Arrays.copyOf(offsets, grown(offsets.length, size + rows + 1));
    }
    int end = Math.addExact(offsets[size], bytes);
    if (end > data.length) {
      data = Arrays.copyOf(data, grown(data.length, end));
    }
  }

  @Override
  void appendPlaceholder() {
    addUnfilled(0);
  }

  @Override
  void copyRange(Vector source, int from, int count) {
    BytesVector in = (BytesVector) source;
    int start = in.offsets[from];
    int bytes = in.offsets[from + count] - start;
    reserve(count, bytes);
    System.arraycopy(in.data, start, data, offsets[size], bytes);
    int shift = offsets[size] - start;
    for (int i = 1; i <= count; i++) {
      offsets[size + i] = in.offsets[from + i] + shift;
    }
    size += count;
  }

  @Override
  void copyRows(Vector source, int[] rows, int from, int to) {
    BytesVector in = (BytesVector) source;
    for (int i = from; i < to; i++) {
      add(in.data, in.start(rows[i]), in.length(rows[i]));
    }
  }

  @Override
  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      BytesVector in = (BytesVector) sources[which[i]];
      add(in.data, in.start(rows[i]), in.length(rows[i]));
    }
  }
}
