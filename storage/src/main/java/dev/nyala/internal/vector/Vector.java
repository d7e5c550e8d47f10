package dev.nyala.internal.vector;

import dev.nyala.schema.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A growable column of values. Every logical type shares one of four layouts, so code that moves,
 * encodes or compares values is written once per layout. Not thread-safe.
 *
 * <p>Methods that take another vector require the same layout. Arrays that a vector hands out may
 * be longer than its size, and are valid until it next changes.
 */
public abstract sealed class Vector permits LongVector, BytesVector, ListVector, StructVector {
  int size;

  /** Null until the first null arrives. Entries past its end, or past the size, are not null. */
  private boolean @Nullable [] nulls;

  private boolean hasNulls;

  public static Vector of(ColumnType type, int capacity) {
    if (type instanceof ColumnType.ArrayOf array) {
      return new ListVector(of(array.element(), capacity), capacity);
    }
    if (type instanceof ColumnType.MapOf map) {
      return new ListVector(
          new StructVector(of(map.key(), capacity), of(map.value(), capacity)), capacity);
    }
    if (type instanceof ColumnType.StructOf struct) {
      return new StructVector(
          struct.fields().stream().map(field -> of(field.type(), capacity)).toArray(Vector[]::new));
    }
    return isBytes(type) ? new BytesVector(capacity) : new LongVector(capacity);
  }

  /** Whether values of this type are held in a {@link BytesVector}. */
  public static boolean isBytes(ColumnType type) {
    return type == ColumnType.Scalar.STRING
        || type == ColumnType.Scalar.BINARY
        || type instanceof ColumnType.Varchar
        || (type instanceof ColumnType.Decimal decimal && !decimal.fitsLong());
  }

  public final int size() {
    return size;
  }

  public final boolean hasNulls() {
    return hasNulls;
  }

  public final boolean isNull(int row) {
    boolean[] flags = nulls;
    return flags != null && row < flags.length && flags[row];
  }

  /** Marks a row that the vector already holds as null. */
  public final void setNull(int row) {
    nullFlags(row + 1)[row] = true;
    hasNulls = true;
  }

  private boolean[] nullFlags(int rows) {
    boolean[] flags = nulls;
    if (flags == null || rows > flags.length) {
      int length = grown(size, rows);
      flags = flags == null ? new boolean[length] : Arrays.copyOf(flags, length);
      nulls = flags;
    }
    return flags;
  }

  public final void appendNull() {
    appendPlaceholder();
    setNull(size - 1);
  }

  /** Appends one row of another vector. */
  public final void append(Vector source, int row) {
    appendRange(source, row, 1);
  }

  /** Appends {@code count} consecutive rows of another vector. */
  public final void appendRange(Vector source, int from, int count) {
    int base = size;
    copyRange(source, from, count);
    boolean[] in = source.nulls;
    if (!source.hasNulls || in == null) {
      return;
    }
    int end = Math.min(from + count, in.length);
    int first = from;
    while (first < end && !in[first]) {
      first++;
    }
    if (first < end) {
      System.arraycopy(in, first, nullFlags(size), base + first - from, end - first);
      hasNulls = true;
    }
  }

  /** Appends the source's rows {@code rows[from]} up to, but not including, {@code rows[to]}. */
  public final void appendRows(Vector source, int[] rows, int from, int to) {
    copyRows(source, rows, from, to);
    copyNulls(source, rows, from, to);
  }

  /** Marks which of the last rows, just copied from these rows of the source, are null. */
  final void copyNulls(Vector source, int[] rows, int from, int to) {
    boolean[] in = source.nulls;
    if (!source.hasNulls || in == null) {
      return;
    }
    boolean[] out = nullFlags(size);
    int base = size - to;
    boolean any = false;
    for (int i = from; i < to; i++) {
      boolean isNull = rows[i] < in.length && in[rows[i]];
      out[base + i] = isNull;
      any |= isNull;
    }
    hasNulls |= any;
  }

  /** Appends row {@code rows[i]} of {@code sources[which[i]]} for each i from and to as given. */
  public final void appendMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    int base = size - from;
    copyMixed(sources, which, rows, from, to);
    boolean anyNulls = false;
    for (Vector source : sources) {
      anyNulls |= source.hasNulls;
    }
    for (int i = from; anyNulls && i < to; i++) {
      if (sources[which[i]].isNull(rows[i])) {
        setNull(base + i);
      }
    }
  }

  /** Empties the vector and keeps its memory. */
  public void clear() {
    if (hasNulls && nulls != null) {
      Arrays.fill(nulls, 0, Math.min(size, nulls.length), false);
    }
    hasNulls = false;
    size = 0;
  }

  /** Roughly the bytes that its values take in memory. */
  public final long byteSize() {
    return byteSize(0, size);
  }

  /** Roughly the bytes that the rows from one up to another take in memory. */
  public abstract long byteSize(int from, int to);

  /** Appends the zero or empty value that stands under a null. */
  abstract void appendPlaceholder();

  abstract void copyRange(Vector source, int from, int count);

  void copyRows(Vector source, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      copyRange(source, rows[i], 1);
    }
  }

  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      copyRange(sources[which[i]], rows[i], 1);
    }
  }

  /** The length to grow an array to, so that appending costs constant time on average. */
  static int grown(int length, int needed) {
    return (int) Math.max(needed, Math.min(2L * length, Integer.MAX_VALUE - 8));
  }
}
