package dev.nyala.internal.parquet.encoding;

/** A position in bytes whose checksum has been verified, and that end in {@link Words#SLACK}. */
public final class ByteSource {
  final byte[] data;
  private int position;

  public ByteSource(byte[] data, int position) {
    this.data = data;
    this.position = position;
  }

  /** Passes over some bytes, and returns where they start. */
  int take(int length) {
    position += length;
    return position - length;
  }

  public int readByte() {
    return data[position++] & 0xFF;
  }

  public int readInt() {
    return Words.getInt(data, take(Integer.BYTES));
  }

  long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = data[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  long readZigZag() {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
