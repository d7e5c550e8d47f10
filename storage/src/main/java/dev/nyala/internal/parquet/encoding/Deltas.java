package dev.nyala.internal.parquet.encoding;

import java.util.Arrays;

/** Parquet's DELTA_BINARY_PACKED encoding of integers. Not thread-safe. */
final class Deltas {
  private static final int MINIBLOCKS = 4;
  private static final int MINIBLOCK = 64;
  private static final int BLOCK = MINIBLOCKS * MINIBLOCK;

  private long[] deltas = new long[0];

  /** Encodes at least one value. Differences of {@code narrow} values wrap at 32 bits. */
  void encode(long[] values, int from, int to, boolean narrow, ByteSink out) {
    out.writeVarint(BLOCK);
    out.writeVarint(MINIBLOCKS);
    out.writeVarint(to - from);
    out.writeZigZag(values[from]);
    if (deltas.length == 0) {
      deltas = new long[BLOCK];
    }
    for (int start = from + 1; start < to; start += BLOCK) {
      encodeBlock(values, start, Math.min(BLOCK, to - start), narrow, out);
    }
  }

  private void encodeBlock(long[] values, int start, int count, boolean narrow, ByteSink out) {
    long[] block = deltas;
    int spareBits = narrow ? Integer.SIZE : 0;
    long min = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      long delta = (values[start + i] - values[start + i - 1]) << spareBits >> spareBits;
      block[i] = delta;
      min = Math.min(min, delta);
    }
    Arrays.fill(block, count, BLOCK, min);
    out.writeZigZag(min);
    int widths = out.size();
    out.writeInt(0);
    for (int from = 0; from < count; from += MINIBLOCK) {
      long bits = 0;
      for (int i = from; i < from + MINIBLOCK; i++) {
        bits |= block[i] - min;
      }
      int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
      out.data()[widths + from / MINIBLOCK] = (byte) width;
      if (width > 0) {
        BitPacking.pack(block, from, MINIBLOCK, min, width, out);
      }
    }
  }

  /** Decodes all values into an array, from an index on. */
  static void decode(ByteSource in, boolean narrow, long[] into, int from) {
    int blockSize = (int) in.readVarint();
    int miniblocks = (int) in.readVarint();
    int miniblockSize = blockSize / miniblocks;
    int to = from + (int) in.readVarint();
    into[from] = in.readZigZag();
    for (int at = from + 1; at < to; ) {
      long min = in.readZigZag();
      int widths = in.take(miniblocks);
      for (int i = 0; i < miniblocks && at < to; i++, at += miniblockSize) {
        int width = in.data[widths + i];
        int start = in.take(miniblockSize / 8 * width);
        BitPacking.unpackSums(
            in.data, start, width, min, into, at, Math.min(to, at + miniblockSize));
      }
    }
    if (narrow) {
      for (int i = from; i < to; i++) {
        into[i] = (int) into[i];
      }
    }
  }
}
