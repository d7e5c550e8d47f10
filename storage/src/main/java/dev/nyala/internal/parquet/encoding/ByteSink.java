package dev.nyala.internal.parquet.encoding;

import java.io.OutputStream;
import java.util.Arrays;

/** A growable byte array that takes little-endian numbers. Not thread-safe. */
public final class ByteSink extends OutputStream {
  private byte[] data = new byte[64];
  private int size;

  public byte[] data() {
    return data;
  }

  public int size() {
    return size;
  }

  /** Forgets all but the first bytes. */
  public void truncate(int size) {
    this.size = size;
  }

  /**
   * Adds bytes for the caller to fill, and returns where they start. Call {@link #data} afterwards:
   * it has {@link Words#SLACK} spare bytes behind them.
   */
  public int extend(int length) {
    int start = size;
    size = Math.addExact(size, length);
    if (size > data.length - Words.SLACK) {
      data = Arrays.copyOf(data, Math.max(size + Words.SLACK, 2 * data.length));
    }
    return start;
  }

  @Override
  public void write(int value) {
    int at = extend(1);
    data[at] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    int at = extend(length);
    System.arraycopy(bytes, start, data, at, length);
  }

  public void writeInt(int value) {
    int at = extend(Integer.BYTES);
    Words.putInt(data, at, value);
  }

  void writeVarint(long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      write((int) rest | 0x80);
    }
    write((int) rest);
  }

  void writeZigZag(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }

  public byte[] toArray() {
    return Arrays.copyOf(data, size);
  }
}
