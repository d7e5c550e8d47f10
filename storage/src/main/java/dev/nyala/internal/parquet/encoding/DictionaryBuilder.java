package dev.nyala.internal.parquet.encoding;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;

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
    if (source instanceof BytesVector bytes) {
      for (int row = from; row < to; row++) {
        codes[row - from] = code(bytes, row);
      }
    } else {
      long[] longs = ((LongVector) source).values();
      for (int row = from; row < to; row++) {
        codes[row - from] = code(longs[row], source, row);
      }
    }
  }

  /** The code of a value that equals no other with its fingerprint. */
  private int code(long fingerprint, Vector source, int row) {
    int slot = slot(fingerprint);
    for (; entries[slot] != 0; slot = (slot + 1) & (entries.length - 1)) {
      if (fingerprints[slot] == fingerprint) {
        return entries[slot] - 1;
      }
    }
    return add(slot, fingerprint, source, row);
  }

  private int code(BytesVector source, int row) {
    byte[] data = source.data();
    int start = source.start(row);
    int length = source.length(row);
    if (length < Long.BYTES) {
      return code(shortWord(data, start, length) | (long) length << 56, source, row);
    }
    long fingerprint = hash(data, start, length) | HASHED;
    int slot = slot(fingerprint);
    for (; entries[slot] != 0; slot = (slot + 1) & (entries.length - 1)) {
      if (fingerprints[slot] == fingerprint && isEntry(entries[slot] - 1, data, start, length)) {
        return entries[slot] - 1;
      }
    }
    return add(slot, fingerprint, source, row);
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

  private int slot(long fingerprint) {
    return (int) (((fingerprint ^ (fingerprint >>> 32)) * GOLDEN_RATIO) >>> shift);
  }

  private int add(int slot, long fingerprint, Vector source, int row) {
    values.append(source, row);
    entries[slot] = values.size();
    fingerprints[slot] = fingerprint;
    // Collisions cost mispredicted branches, so the table is kept sparse while that is cheap.
    if (values.size() * (entries.length < 4096 ? 16 : 3) > entries.length) {
      grow();
    }
    return values.size() - 1;
  }

  private void grow() {
    int[] oldEntries = entries;
    long[] oldFingerprints = fingerprints;
    entries = new int[2 * oldEntries.length];
    fingerprints = new long[entries.length];
    shift--;
    for (int old = 0; old < oldEntries.length; old++) {
      if (oldEntries[old] != 0) {
        int slot = slot(oldFingerprints[old]);
        while (entries[slot] != 0) {
          slot = (slot + 1) & (entries.length - 1);
        }
        entries[slot] = oldEntries[old];
        fingerprints[slot] = oldFingerprints[old];
      }
    }
  }
}
