package dev.nyala.internal.parquet;

import dev.nyala.error.DamagedFileException;
import dev.nyala.internal.io.Input;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The bytes of a file slice, which is not opened until they are needed. Not thread-safe. */
final class FileBytes implements AutoCloseable {
  /** This much of the end is read at once, and so all of a small file: requests are costly. */
  private static final int END_BYTES = 64 << 10;

  private static final int MAX_READ_AHEAD = 16 << 20;

  /** A merge may read hundreds of files at once, so all open ones share this. */
  private static final long ALL_READ_AHEAD = Runtime.getRuntime().maxMemory() / 16;

  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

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

  /** How many bytes of this file may be held before they are needed. */
  int readAheadBytes() {
    return (int) Math.min(MAX_READ_AHEAD, ALL_READ_AHEAD / (OPEN_FILES.get() + 1));
  }

  /** Reads all of the file in one request, and serves later reads from memory. */
  void loadAll() {
    loadEnd((int) length());
  }

  void read(long position, byte[] into, int length) {
    if (length() <= END_BYTES) {
      loadAll();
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
    loadEnd((int) Math.min(END_BYTES, length()));
    read(length() - length, into, length);
  }

  private void loadEnd(int length) {
    if (end.length < length) {
      byte[] bytes = new byte[length];
      input().readFully(slice.offset() + length() - bytes.length, bytes, 0, bytes.length);
      end = bytes;
    }
  }

  private Input input() {
    if (input == null) {
      input = slice.store().open(slice.path(), slice.offset() + slice.length());
      OPEN_FILES.incrementAndGet();
    }
    return input;
  }

  @Override
  public void close() {
    Input open = input;
    input = null;
    if (open != null) {
      OPEN_FILES.decrementAndGet();
      open.close();
    }
  }
}
