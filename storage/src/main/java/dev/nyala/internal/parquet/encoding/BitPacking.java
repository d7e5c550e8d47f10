package dev.nyala.internal.parquet.encoding;

/** Parquet's bit packing: values of one width, lowest bit first, in whole groups of eight. */
final class BitPacking {
  /** A word read at any bit offset has at least this many bits of data. */
  private static final int BITS_PER_READ = 57;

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

  /** Every read of a word checks its bounds, so each yields as many values as fit. */
  static void unpack(byte[] data, int start, int width, int[] into, int from, int to) {
    int mask = (int) ((1L << width) - 1);
    int i = from;
    int bit = 0;
    if (4 * width <= BITS_PER_READ) {
      for (; i < to - 3; i += 4, bit += 4 * width) {
        long word = wordAt(data, start, bit);
        into[i] = (int) word & mask;
        into[i + 1] = (int) (word >>> width) & mask;
        into[i + 2] = (int) (word >>> (2 * width)) & mask;
        into[i + 3] = (int) (word >>> (3 * width)) & mask;
      }
    }
    for (; i < to; i++, bit += width) {
      into[i] = (int) wordAt(data, start, bit) & mask;
    }
  }

  /** Fills a range with running sums: each is the one before, plus a packed value, plus a base. */
  static void unpackSums(
      byte[] data, int start, int width, long base, long[] into, int from, int to) {
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    long sum = into[from - 1];
    int i = from;
    int bit = 0;
    if (4 * width <= BITS_PER_READ) {
      for (; i < to - 3; i += 4, bit += 4 * width) {
        long word = wordAt(data, start, bit);
        into[i] = sum += base + (word & mask);
        into[i + 1] = sum += base + ((word >>> width) & mask);
        into[i + 2] = sum += base + ((word >>> (2 * width)) & mask);
        into[i + 3] = sum += base + ((word >>> (3 * width)) & mask);
      }
    } else if (2 * width <= BITS_PER_READ) {
      for (; i < to - 1; i += 2, bit += 2 * width) {
        long word = wordAt(data, start, bit);
        into[i] = sum += base + (word & mask);
        into[i + 1] = sum += base + ((word >>> width) & mask);
      }
    }
    for (; i < to; i++, bit += width) {
      long word = wordAt(data, start, bit);
      if (width > BITS_PER_READ) {
        word |= (data[start + (bit >>> 3) + Long.BYTES] & 0xFFL) << 1 << (63 - (bit & 7));
      }
      into[i] = sum += base + (word & mask);
    }
  }

  private static long wordAt(byte[] data, int start, int bit) {
    return Words.getLong(data, start + (bit >>> 3)) >>> (bit & 7);
  }
}
