package dev.nyala.internal.io;

/** An open file that is read by position. Thread-safe. */
public interface Input extends AutoCloseable {
  /** Fills {@code length} bytes of the array, or fails with an error that names the file. */
  void readFully(long position, byte[] into, int offset, int length);

  @Override
  void close();
}
