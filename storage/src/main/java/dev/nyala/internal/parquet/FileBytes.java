package dev.nyala.internal.parquet;

import dev.nyala.error.DamagedFileException;
import dev.nyala.internal.io.Input;
import org.jspecify.annotations.Nullable;

/** The bytes of a file slice, which is not opened until they are needed. Not thread-safe. */
final class FileBytes implements AutoCloseable {
  /** This much of the end is read at once, and so all of a small file: requests are costly. */
  private static final int END_BYTES = 64 << 10;

  private final FileSlice slice;
  private @Nullable Input input;
  private byte[] end = new byte[0];

  FileBytes(FileSlice slice) {
    this.slice = slice;
  }

  long length() {
    return slice.length();
  }

  String name() {
    return slice.store().describe(slice.path());
  }

  DamagedFileException damaged(String problem) {
    return new DamagedFileException(name(), problem, null);
  }

  /** Fails unless the bytes of the page at an offset have this checksum. */
  void verifyPage(long offset, byte[] data, int start, int length, int checksum) {
    if (Chunk.checksum(data, start, length) != checksum) {
      throw damaged(
          "has a page at byte " + (slice.offset() + offset) + " that does not match its checksum");
    }
  }

  void read(long position, byte[] into, int length) {
    if (length() <= END_BYTES) {
      loadEnd();
    }
    long inEnd = position - (length() - end.length);
    if (inEnd >= 0) {
      System.arraycopy(end, (int) inEnd, into, 0, length);
    } else {
      input().readFully(slice.offset() + position, into, 0, length);
    }
  }

  /** Reads the last bytes. */
  void readEnd(byte[] into, int length) {
    loadEnd();
    read(length() - length, into, length);
  }

  private void loadEnd() {
    if (end.length == 0) {
      byte[] bytes = new byte[(int) Math.min(END_BYTES, length())];
      input().readFully(slice.offset() + length() - bytes.length, bytes, 0, bytes.length);
      end = bytes;
    }
  }

  private Input input() {
    if (input == null) {
      input = slice.store().open(slice.path(), slice.offset() + slice.length());
    }
    return input;
  }

  @Override
  public void close() {
    if (input != null) {
      input.close();
      input = null;
    }
  }
}
