package dev.nyala.internal.parquet.encoding;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers distinct values in the order in which they first appear. Not thread-safe. */
public final class DictionaryBuilder {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Set in the fingerprint of a string that is too long to be its own fingerprint. */
  private static final long HASHED = Long.MIN_VALUE;

  private final Vector values;

  /** An open-addressed table. A slot's entry is its value's code plus one, or 0 if it is free. */
  private int[] entries = new int[64];

  private long[] fingerprints = new long[64];
  private int shift = Long.SIZE - 6;

  /** The dictionary of the last coded source, and for each of its entries our code plus one. */
  private @Nullable BytesVector translated;

  private int[] translations = new int[0];

  public DictionaryBuilder(Physical physical) {
    values = physical.newVector(16);
  }

  /** The distinct values, by code. */
  public Vector values() {
    return values;
  }

  public long memoryBytes() {
    return values.byteSize() + 12L * entries.length;
  }

  /** Puts the code of each value into {@code codes}, from index 0. */
  public void encode(Vector source, int from, int to, int[] codes) {
    if (source instanceof BytesVector coded && coded.dictionary() != null) {
      translate(coded.dictionary(), coded.codes(), from, to, codes);
      return;
    }
    // Adding entries stays out of the loops that look them up, which so compile soon and tightly.
    int row = from;
    while (row < to) {
      row =
          source instanceof BytesVector bytes
              ? encodeKnown(bytes, row, to, codes, from)
              : encodeKnown(((LongVector) source).values(), row, to, codes, from);
      if (row < to) {
        codes[row - from] = add(source, row);
        row++;
      }
    }
  }

  /** Hashes each entry of another dictionary once. */
  private void translate(BytesVector other, int[] otherCodes, int from, int to, int[] codes) {
    if (other != translated || other.size() > translations.length) {
      translations = Arrays.copyOf(other == translated ? translations : new int[0], other.size());
      translated = other;
    }
    int[] one = new int[1];
    for (int row = from; row < to; row++) {
      int entry = otherCodes[row];
      if (translations[entry] == 0) {
        encode(other, entry, entry + 1, one);
        translations[entry] = one[0] + 1;
      }
      codes[row - from] = translations[entry] - 1;
    }
  }

  /** Encodes rows until one has a new value, and returns that row. */
  private int encodeKnown(long[] numbers, int from, int to, int[] codes, int firstRow) {
    int[] table = entries;
    long[] prints = fingerprints;
    int mask = table.length - 1;
    for (int row = from; row < to; row++) {
      long number = numbers[row];
      int slot = home(number) & mask;
      while (prints[slot] != number && table[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      if (table[slot] == 0) {
        return row;
      }
      codes[row - firstRow] = table[slot] - 1;
    }
    return to;
  }

  private int encodeKnown(BytesVector strings, int from, int to, int[] codes, int firstRow) {
    byte[] data = strings.data();
    int[] offsets = strings.offsets();
    int[] table = entries;
    long[] prints = fingerprints;
    int mask = table.length - 1;
    for (int row = from; row < to; row++) {
      int start = offsets[row];
      int length = offsets[row + 1] - start;
      long print = fingerprint(data, start, length);
      int slot = home(print) & mask;
      while (table[slot] != 0
          && (prints[slot] != print
              || (length >= Long.BYTES && !isEntry(table[slot] - 1, data, start, length)))) {
        slot = (slot + 1) & mask;
      }
      if (table[slot] == 0) {
        return row;
      }
      codes[row - firstRow] = table[slot] - 1;
    }
    return to;
  }

  /** A string shorter than a word is its own fingerprint. */
  private static long fingerprint(byte[] data, int start, int length) {
    return length < Long.BYTES
        ? shortWord(data, start, length) | (long) length << 56
        : hash(data, start, length) | HASHED;
  }

  /** Compares at least a word, by words, which for short strings beats the library's call. */
  private boolean isEntry(int code, byte[] data, int start, int length) {
    BytesVector known = (BytesVector) values;
    if (known.length(code) != length) {
      return false;
    }
    byte[] entry = known.data();
    int from = known.start(code);
    int last = length - Long.BYTES;
    long difference = Words.getLong(entry, from + last) ^ Words.getLong(data, start + last);
    for (int at = 0; at < last; at += Long.BYTES) {
      difference |= Words.getLong(entry, from + at) ^ Words.getLong(data, start + at);
    }
    return difference == 0;
  }

  private static long shortWord(byte[] data, int start, int length) {
    if (start + Long.BYTES <= data.length) {
      return Words.getLong(data, start) & ((1L << (8 * length)) - 1);
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (data[start + i] & 0xFFL) << (8 * i);
    }
    return word;
  }

  private static long hash(byte[] data, int start, int length) {
    int last = start + length - Long.BYTES;
    long hash = length;
    for (int at = start; at < last; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ Words.getLong(data, at)) * GOLDEN_RATIO, 29);
    }
    return (hash ^ Words.getLong(data, last)) * GOLDEN_RATIO;
  }

  private int home(long fingerprint) {
    return (int) (((fingerprint ^ (fingerprint >>> 32)) * GOLDEN_RATIO) >>> shift);
  }

  private int add(Vector source, int row) {
    if (source instanceof BytesVector bytes) {
      ((BytesVector) values).add(bytes.data(), bytes.start(row), bytes.length(row));
      place(fingerprint(bytes.data(), bytes.start(row), bytes.length(row)), values.size());
    } else {
      long number = ((LongVector) source).get(row);
      ((LongVector) values).add(number);
      place(number, values.size());
    }
    // Collisions cost mispredicted branches, so the table is kept sparse while that is cheap.
    if (values.size() * (entries.length < 4096 ? 16 : 3) > entries.length) {
      grow();
    }
    return values.size() - 1;
  }

  private void place(long fingerprint, int entry) {
    int slot = home(fingerprint);
    while (entries[slot] != 0) {
      slot = (slot + 1) & (entries.length - 1);
    }
    entries[slot] = entry;
    fingerprints[slot] = fingerprint;
  }

  private void grow() {
    int[] oldEntries = entries;
    long[] oldFingerprints = fingerprints;
    // Growing is much of the cost of a small chunk, and a small table wastes little.
    int bits = oldEntries.length < 4096 ? 2 : 1;
    entries = new int[oldEntries.length << bits];
    fingerprints = new long[entries.length];
    shift -= bits;
    for (int old = 0; old < oldEntries.length; old++) {
      if (oldEntries[old] != 0) {
        place(oldFingerprints[old], oldEntries[old]);
      }
    }
  }
}
