package dev.nyala.internal.parquet.encoding;

import java.util.Arrays;

/** Parquet's hybrid of run lengths and bit packing, which holds levels and dictionary codes. */
public final class RunLengths {
  /** A run must save about this many bits to repay its header and the reader's branch. */
  private static final int MIN_RUN_BITS = 48;

  private RunLengths() {}

  /** The bits that values from 0 to {@code max} take; at least one. */
  public static int width(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max | 1);
  }

  public static void encode(int[] values, int count, int width, ByteSink out) {
    int minRun = Math.max(8, MIN_RUN_BITS / width);
    int packedFrom = 0;
    int at = 0;
    while (at + minRun <= count) {
      int value = values[at];
      int end = at + 1;
      if (((values[at + 1] ^ value) | (values[at + 4] ^ value) | (values[at + minRun - 1] ^ value))
          == 0) {
        while (end < count && values[end] == value) {
          end++;
        }
      }
      if (end - at < minRun) {
        at += 8;
        continue;
      }
      encodePacked(values, packedFrom, at, width, out);
      encodeRun(value, end - at, width, out);
      at = end;
      packedFrom = end;
    }
    encodePacked(values, packedFrom, count, width, out);
  }

  public static void encodeRun(int value, int count, int width, ByteSink out) {
    out.writeVarint((long) count << 1);
    int at = out.extend((width + 7) / 8);
    Words.putInt(out.data(), at, value);
  }

  private static void encodePacked(int[] values, int from, int to, int width, ByteSink out) {
    if (from < to) {
      out.writeVarint((long) ((to - from + 7) / 8) << 1 | 1);
      BitPacking.pack(values, from, to, width, out);
    }
  }

  public static void decode(ByteSource in, int width, int[] into, int count) {
    for (int at = 0; at < count; ) {
      int header = (int) in.readVarint();
      int length = header >>> 1;
      int end;
      if ((header & 1) == 0) {
        end = Math.min(count, at + length);
        long word = Words.getLong(in.data, in.take((width + 7) / 8));
        Arrays.fill(into, at, end, (int) (word & ((1L << width) - 1)));
      } else {
        end = Math.min(count, at + 8 * length);
        BitPacking.unpack(in.data, in.take(length * width), width, into, at, end);
      }
      at = end;
    }
  }
}
