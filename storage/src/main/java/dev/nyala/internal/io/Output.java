package dev.nyala.internal.io;

/** A file being written. Not thread-safe. */
public interface Output extends AutoCloseable {
  void write(byte[] bytes, int offset, int length);

  /** The number of bytes written so far. */
  long position();

  /** Completes the file, and makes both its content and its name durable. */
  void finish();

  /** Releases the file. If it was not finished, what was written is discarded where possible. */
  @Override
  void close();
}
