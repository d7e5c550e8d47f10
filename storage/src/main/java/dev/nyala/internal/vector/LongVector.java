package dev.nyala.internal.vector;

import java.util.Arrays;

/**
 * Every type that fits in 64 bits: integers, booleans as 0 or 1, dates as days, timestamps as
 * microseconds, unscaled decimals of up to 18 digits, and both FLOAT and DOUBLE as the raw bits of
 * a double. Widening such a column therefore changes no value.
 */
public final class LongVector extends Vector {
  private long[] values;

  public LongVector(int capacity) {
    values = new long[capacity];
  }

  public long get(int row) {
    return values[row];
  }

  public long[] values() {
    return values;
  }

  public void add(long value) {
    int row = size;
    extend(1)[row] = value;
  }

  /** Adds {@code count} rows for the caller to fill, and returns the array that holds all rows. */
  public long[] extend(int count) {
    size += count;
    if (size > values.length) {
      values = Arrays.copyOf(values, grown(values.length, size));
    }
    return values;
  }

  @Override
  public long byteSize(int from, int to) {
    return 8L * (to - from);
  }

  @Override
  void appendPlaceholder() {
    add(0);
  }

  @Override
  void copyRange(Vector source, int from, int count) {
    int base = size;
    System.arraycopy(((LongVector) source).values, from, extend(count), base, count);
  }

  @Override
  void copyRows(Vector source, int[] rows, int from, int to) {
    long[] in = ((LongVector) source).values;
    int base = size - from;
    long[] out = extend(to - from);
    for (int i = from; i < to; i++) {
      out[base + i] = in[rows[i]];
    }
  }

  @Override
  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    int base = size - from;
    long[] out = extend(to - from);
    for (int i = from; i < to; i++) {
      out[base + i] = ((LongVector) sources[which[i]]).values[rows[i]];
    }
  }
}
