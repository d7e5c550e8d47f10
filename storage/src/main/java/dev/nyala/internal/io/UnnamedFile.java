package dev.nyala.internal.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Space on a local disk that no other user can read. It has no name, so it goes with the process
 * however that ends. Thread-safe, but interrupting a thread that uses it closes it.
 */
public final class UnnamedFile implements Closeable {
  /** The JDK keeps a native buffer per thread, as large as the largest transfer. */
  private static final int MAX_TRANSFER = 1 << 20;

  private final FileChannel channel;
  private final AtomicLong size = new AtomicLong();

  public UnnamedFile(Path directory) throws IOException {
    channel =
        FileChannel.open(
            Files.createTempFile(directory, "nyala-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
  }

  public long size() {
    return size.get();
  }

  /** Adds the first bytes of an array, and returns their position. */
  public long append(byte[] bytes, int length) throws IOException {
    long position = size.getAndAdd(length);
    for (int done = 0; done < length; ) {
      done += channel.write(part(bytes, done, length), position + done);
    }
    return position;
  }

  public void read(long position, byte[] into, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int read = channel.read(part(into, done, length), position + done);
      if (read < 0) {
        throw new EOFException();
      }
      done += read;
    }
  }

  private static ByteBuffer part(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes, from, Math.min(to - from, MAX_TRANSFER));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
