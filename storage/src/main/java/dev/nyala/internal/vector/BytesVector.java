package dev.nyala.internal.vector;

import dev.nyala.schema.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings: text as UTF-8, binary, encoded keys, and unscaled decimals of more than 18 digits
 * as 16 bytes of big-endian two's complement. A row is a slice of {@link #data}.
 *
 * <p>Rows lie end to end, unless the vector has a {@link #dictionary}: then they are slices of the
 * dictionary's bytes, in any order, and must not be written to.
 */
public final class BytesVector extends Vector {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final VarHandle BIG_ENDIAN =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** Two words move such a row sooner than a call to arraycopy does. */
  private static final int SHORT_ROW = 2 * Long.BYTES;

  private static final int[] NO_CODES = {};

  private byte[] data;

  /** Row i spans offsets[i] up to offsets[i + 1]. */
  private int[] offsets;

  private @Nullable BytesVector dictionary;
  private int[] codes = NO_CODES;

  /** While there is a dictionary, the length of all rows together. */
  private long codedBytes;

  private boolean isShared;

  public BytesVector(int capacity) {
    data = new byte[4 * capacity];
    offsets = new int[capacity + 1];
  }

  public byte[] data() {
    return dictionary == null ? data : dictionary.data;
  }

  public int start(int row) {
    return dictionary == null ? offsets[row] : dictionary.offsets[codes[row]];
  }

  private int end(int row) {
    return dictionary == null ? offsets[row + 1] : dictionary.offsets[codes[row] + 1];
  }

  public int length(int row) {
    return end(row) - start(row);
  }

  public Bytes get(int row) {
    return Bytes.of(data(), start(row), length(row));
  }

  /**
   * The distinct values that all rows refer to, if they came from one dictionary. Its entries never
   * change, so what is derived from them holds for as long as this returns the same object. That of
   * a file has a null entry if rows may be null, and never grows.
   */
  public @Nullable BytesVector dictionary() {
    return dictionary;
  }

  /**
   * Marks distinct values that are few and serve many batches, so that copies of rows that refer to
   * them keep only their codes. Such a dictionary may grow.
   */
  public void share() {
    isShared = true;
  }

  /** Gives up the {@link #dictionary}, if there is one. */
  public void layEndToEnd() {
    reserve(0, 0);
  }

  /** Without a {@link #dictionary}, row i spans {@code offsets[i]} up to {@code offsets[i + 1]}. */
  public int[] offsets() {
    if (dictionary != null) {
      throw new IllegalStateException("Rows of a dictionary do not lie end to end");
    }
    return offsets;
  }

  /** While there is a {@link #dictionary}, each row's index in it. */
  public int[] codes() {
    return codes;
  }

  /**
   * As {@link #appendRows}, from distinct values that never change, without copying if possible.
   */
  public void appendCoded(BytesVector distinct, int[] rows, int from, int to) {
    if (!takesCodesOf(distinct)) {
      appendRows(distinct, rows, from, to);
      return;
    }
    System.arraycopy(rows, from, reserveCodes(to - from), size, to - from);
    addCodes(distinct, to - from);
    copyNulls(distinct, rows, from, to);
  }

  private boolean takesCodesOf(BytesVector distinct) {
    return size == 0 || dictionary == distinct;
  }

  private int[] reserveCodes(int count) {
    if (size + count > codes.length) {
      codes = Arrays.copyOf(codes, grown(codes.length, size + count));
    }
    return codes;
  }

  /** Adds the rows whose codes have been put behind the last. */
  private void addCodes(BytesVector distinct, int count) {
    long bytes = size == 0 ? 0 : codedBytes;
    int[] ends = distinct.offsets;
    for (int row = size; row < size + count; row++) {
      bytes += ends[codes[row] + 1] - ends[codes[row]];
    }
    codedBytes = bytes;
    dictionary = distinct;
    size += count;
  }

  public void add(byte[] bytes) {
    add(bytes, 0, bytes.length);
  }

  public void add(byte[] bytes, int start, int length) {
    int at = addUnfilled(length);
    copy(bytes, start, data, at, length);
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
    reserve(1, length);
    int start = offsets[size];
    offsets[++size] = start + length;
    return start;
  }

  /** Eight bytes of a row from an offset on, padded with zeros, with the first as the highest. */
  public long wordAt(int row, int offset) {
    byte[] bytes = data();
    int at = start(row) + offset;
    int left = length(row) - offset;
    if (left >= Long.BYTES) {
      return (long) BIG_ENDIAN.get(bytes, at);
    }
    if (left > 0 && at <= bytes.length - Long.BYTES) {
      return (long) BIG_ENDIAN.get(bytes, at) & ~(-1L >>> (Byte.SIZE * left));
    }
    long word = 0;
    for (int i = 0; i < left; i++) {
      word |= (bytes[at + i] & 0xFFL) << (56 - 8 * i);
    }
    return word;
  }

  /** Compares two rows as unsigned bytes. */
  public int compare(int row, BytesVector other, int otherRow) {
    byte[] left = data();
    byte[] right = other.data();
    int at = start(row);
    int otherAt = other.start(otherRow);
    int length = end(row) - at;
    int otherLength = other.end(otherRow) - otherAt;
    int shared = Math.min(length, otherLength);
    if (shared < Long.BYTES || shared > SHORT_ROW) {
      return Arrays.compareUnsigned(left, at, at + length, right, otherAt, otherAt + otherLength);
    }
    // Most keys are this long, and two words, which may overlap, cover them.
    long word = (long) BIG_ENDIAN.get(left, at);
    long otherWord = (long) BIG_ENDIAN.get(right, otherAt);
    if (word == otherWord) {
      word = (long) BIG_ENDIAN.get(left, at + shared - Long.BYTES);
      otherWord = (long) BIG_ENDIAN.get(right, otherAt + shared - Long.BYTES);
    }
    return word == otherWord ? length - otherLength : Long.compareUnsigned(word, otherWord);
  }

  @Override
  public void clear() {
    super.clear();
    dictionary = null;
  }

  @Override
  public long byteSize(int from, int to) {
    long bytes = 4L * (to - from);
    if (dictionary == null) {
      return bytes + offsets[to] - offsets[from];
    }
    if (to - from == size) {
      return bytes + codedBytes;
    }
    for (int row = from; row < to; row++) {
      bytes += length(row);
    }
    return bytes;
  }

  private void reserve(int rows, int bytes) {
    if (dictionary != null
        || size + rows >= offsets.length
        || bytes > data.length - offsets[size]) {
      makeRoom(rows, bytes);
    }
  }

  private void makeRoom(int rows, int bytes) {
    BytesVector coded = dictionary;
    if (coded != null) {
      int count = size;
      dictionary = null;
      size = 0;
      copyRows(coded, codes, 0, count);
    }
    if (size + rows >= offsets.length) {
      offsets = Arrays.copyOf(offsets, grown(offsets.length, size + rows + 1));
    }
    int end = Math.addExact(offsets[size], bytes);
    if (end > data.length) {
      data = Arrays.copyOf(data, grown(data.length, end));
    }
  }

  /** Copies the last row so far, and may overwrite bytes behind it. */
  private static void copy(byte[] from, int start, byte[] into, int at, int length) {
    if (length <= SHORT_ROW && start <= from.length - SHORT_ROW && at <= into.length - SHORT_ROW) {
      WORD.set(into, at, (long) WORD.get(from, start));
      WORD.set(into, at + Long.BYTES, (long) WORD.get(from, start + Long.BYTES));
    } else {
      System.arraycopy(from, start, into, at, length);
    }
  }

  @Override
  void appendPlaceholder() {
    addUnfilled(0);
  }

  @Override
  void copyRange(Vector source, int from, int count) {
    BytesVector in = (BytesVector) source;
    if (in.dictionary != null && in.dictionary.isShared && takesCodesOf(in.dictionary)) {
      System.arraycopy(in.codes, from, reserveCodes(count), size, count);
      addCodes(in.dictionary, count);
      return;
    }
    if (in.dictionary != null) {
      copyRows(in.dictionary, in.codes, from, from + count);
      return;
    }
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
    BytesVector distinct = in.dictionary;
    if (distinct != null) {
      boolean keepsCodes = distinct.isShared && takesCodesOf(distinct);
      int[] entries = keepsCodes ? reserveCodes(to - from) : new int[to - from];
      int shift = (keepsCodes ? size : 0) - from;
      for (int i = from; i < to; i++) {
        entries[shift + i] = in.codes[rows[i]];
      }
      if (keepsCodes) {
        addCodes(distinct, to - from);
      } else {
        copyRows(distinct, entries, 0, entries.length);
      }
      return;
    }
    reserve(to - from, 0);
    int[] starts = in.offsets;
    int[] ends = offsets;
    int shift = size + 1 - from;
    long end = ends[size];
    // Lengths first: these reads do not wait for each other, and one reservation then serves all.
    for (int i = from; i < to; i++) {
      end += starts[rows[i] + 1] - starts[rows[i]];
      ends[shift + i] = (int) end;
    }
    reserve(to - from, Math.toIntExact(end - ends[size]));
    byte[] bytes = in.data;
    byte[] into = data;
    int at = ends[size];
    for (int i = from; i < to; i++) {
      int next = ends[shift + i];
      copy(bytes, starts[rows[i]], into, at, next - at);
      at = next;
    }
    size += to - from;
  }

  @Override
  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    BytesVector distinct = sharedBy(sources);
    if (distinct != null && takesCodesOf(distinct)) {
      int[] entries = reserveCodes(to - from);
      for (int i = from; i < to; i++) {
        entries[size + i - from] = ((BytesVector) sources[which[i]]).codes[rows[i]];
      }
      addCodes(distinct, to - from);
      return;
    }
    reserve(to - from, 0);
    int[] ends = offsets;
    int at = ends[size];
    for (int i = from; i < to; i++) {
      BytesVector in = (BytesVector) sources[which[i]];
      int row = rows[i];
      if (in.dictionary != null) {
        row = in.codes[row];
        in = in.dictionary;
      }
      int start = in.offsets[row];
      int length = in.offsets[row + 1] - start;
      if (length > data.length - at) {
        makeRoom(0, length);
      }
      copy(in.data, start, data, at, length);
      at += length;
      ends[++size] = at;
    }
  }

  /** The shared dictionary of all that have rows, if they have one. */
  private static @Nullable BytesVector sharedBy(Vector[] sources) {
    BytesVector shared = null;
    for (Vector source : sources) {
      BytesVector own = ((BytesVector) source).dictionary;
      if (source.size > 0) {
        if (own == null || !own.isShared || (shared != null && own != shared)) {
          return null;
        }
        shared = own;
      }
    }
    return shared;
  }
}
