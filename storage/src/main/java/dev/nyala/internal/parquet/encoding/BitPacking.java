package dev.nyala.internal.parquet.encoding;

/** Parquet's bit packing: values of one width, lowest bit first, in whole groups of eight. */
final class BitPacking {
  /** A word read at a byte offset holds at least this many bits of a value. */
  private static final int MAX_WIDTH_IN_ONE_READ = 57;

  private BitPacking() {}

  /** Packs {@code count} values, a multiple of eight, after subtracting {@code base} from each. */
  static void pack(long[] values, int from, int count, long base, int width, ByteSink out) {
    int at = out.extend(count / 8 * width);
    byte[] data = out.data();
    long word = 0;
    int used = 0;
    for (int i = from; i < from + count; i++) {
      long value = values[i] - base;
      word |= value << used;
      used += width;
      if (used >= Long.SIZE) {
        Words.putLong(data, at, word);
        at += Long.BYTES;
        used -= Long.SIZE;
        word = used == 0 ? 0 : value >>> (width - used);
      }
    }
    Words.putLong(data, at, word);
  }

  /** Packs values, and zeros to fill the last group. */
  static void pack(int[] values, int from, int to, int width, ByteSink out) {
    int at = out.extend((to - from + 7) / 8 * width);
    byte[] data = out.data();
    long word = 0;
    int used = 0;
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << used;
      used += width;
      if (used >= Integer.SIZE) {
        Words.putInt(data, at, (int) word);
        at += Integer.BYTES;
        used -= Integer.SIZE;
        word >>>= Integer.SIZE;
      }
    }
    for (; at < out.size(); at += Integer.BYTES, word = 0) {
      Words.putInt(data, at, (int) word);
    }
  }

  static void unpack(byte[] data, int start, int width, int[] into, int from, int to) {
    int mask = (int) ((1L << width) - 1);
    int i = from;
    int at = start;
    if (width <= Byte.SIZE) {
      for (; i + 8 <= to; i += 8, at += width) {
        long word = Words.getLong(data, at);
        into[i] = (int) word & mask;
        into[i + 1] = (int) (word >>> width) & mask;
        into[i + 2] = (int) (word >>> (2 * width)) & mask;
        into[i + 3] = (int) (word >>> (3 * width)) & mask;
        into[i + 4] = (int) (word >>> (4 * width)) & mask;
        into[i + 5] = (int) (word >>> (5 * width)) & mask;
        into[i + 6] = (int) (word >>> (6 * width)) & mask;
        into[i + 7] = (int) (word >>> (7 * width)) & mask;
      }
    }
    for (int bit = 0; i < to; i++, bit += width) {
      into[i] = (int) (Words.getLong(data, at + (bit >>> 3)) >>> (bit & 7)) & mask;
    }
  }

  /** Fills a range with running sums: each is the one before, plus a packed value, plus a base. */
  static void unpackSums(
      byte[] data, int start, int width, long base, long[] into, int from, int to) {
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    long sum = into[from - 1];
    if (width <= MAX_WIDTH_IN_ONE_READ) {
      for (int i = from, bit = 0; i < to; i++, bit += width) {
        sum += base + ((Words.getLong(data, start + (bit >>> 3)) >>> (bit & 7)) & mask);
        into[i] = sum;
      }
      return;
    }
    for (int i = from, bit = 0; i < to; i++, bit += width) {
      int at = start + (bit >>> 3);
      long low = Words.getLong(data, at) >>> (bit & 7);
      long high = (data[at + Long.BYTES] & 0xFFL) << 1 << (63 - (bit & 7));
      sum += base + ((low | high) & mask);
      into[i] = sum;
    }
  }
}
