package dev.nyala.internal.io;

import java.util.zip.CRC32C;

/** The checksum of bytes that lie together. */
public final class Crc32c {
  private Crc32c() {}

  public static int of(byte[] data, int start, int length) {
    CRC32C crc = new CRC32C();
    crc.update(data, start, length);
    return (int) crc.getValue();
  }
}
