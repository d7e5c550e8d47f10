package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/** Gives each distinct value of a column a distinct long. Nulls get zero. */
final class ValueCodes {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The values that are too long to be their own code. */
  private final BytesVector known = new BytesVector(0);

  /** Open addressing: a row of the known values plus one, or zero. */
  private int[] slots = new int[64];

  private long[] codes = new long[0];
  private @Nullable BytesVector dictionary;

  /** For the dictionary, zero until the entry has been met. */
  private long[] codeOfEntry = new long[0];

  /** The code of each row, valid until the next call. */
  long[] of(Vector vector) {
    if (vector instanceof LongVector longs && !longs.hasNulls()) {
      return longs.values();
    }
    if (codes.length < vector.size()) {
      codes = new long[vector.size()];
    }
    if (vector instanceof BytesVector bytes) {
      encode(bytes);
    } else {
      System.arraycopy(((LongVector) vector).values(), 0, codes, 0, vector.size());
    }
    for (int row = 0; vector.hasNulls() && row < vector.size(); row++) {
      codes[row] = vector.isNull(row) ? 0 : codes[row];
    }
    return codes;
  }

  private void encode(BytesVector bytes) {
    BytesVector entries = bytes.dictionary();
    if (entries == null) {
      for (int row = 0; row < bytes.size(); row++) {
        codes[row] = codeOf(bytes, row);
      }
      return;
    }
    if (entries != dictionary) {
      dictionary = entries;
      codeOfEntry = new long[entries.size()];
    }
    int[] entryOfRow = bytes.codes();
    for (int row = 0; row < bytes.size(); row++) {
      int entry = entryOfRow[row];
      if (codeOfEntry[entry] == 0) {
        codeOfEntry[entry] = codeOf(entries, entry);
      }
      codes[row] = codeOfEntry[entry];
    }
  }

  /** Never zero. */
  private long codeOf(BytesVector bytes, int row) {
    return bytes.length(row) < Long.BYTES
        ? packed(bytes.data(), bytes.start(row), bytes.length(row))
        : -numbered(bytes, row);
  }

  /** Up to seven bytes under a one bit that marks their length. Never negative. */
  private static long packed(byte[] data, int start, int length) {
    long mark = 1L << (8 * length);
    long word =
        start + Long.BYTES <= data.length
            ? (long) WORDS.get(data, start)
            : (long) WORDS.get(Arrays.copyOfRange(data, start, start + Long.BYTES), 0);
    return mark | (word & (mark - 1));
  }

  private int numbered(BytesVector values, int row) {
    int slot = slotOf(values, row);
    if (slots[slot] != 0) {
      return slots[slot];
    }
    known.append(values, row);
    slots[slot] = known.size();
    if (2 * known.size() > slots.length) {
      slots = new int[2 * slots.length];
      for (int i = 0; i < known.size(); i++) {
        slots[slotOf(known, i)] = i + 1;
      }
    }
    return known.size();
  }

  private int slotOf(BytesVector values, int row) {
    long start = (long) Platform.BYTE_ARRAY_OFFSET + values.start(row);
    int slot =
        Murmur3_x86_32.hashUnsafeBytes2(values.data(), start, values.length(row), 0)
            & (slots.length - 1);
    while (slots[slot] != 0 && known.compare(slots[slot] - 1, values, row) != 0) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
