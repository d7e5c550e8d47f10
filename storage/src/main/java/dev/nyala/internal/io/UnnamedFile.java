package dev.nyala.internal.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Space on a local disk that no other user can read. It has no name, so it goes with the process
 * however that ends. Thread-safe, but an interrupt in the middle of a read closes it.
 */
public final class UnnamedFile implements Closeable {
  /** The JDK keeps a native buffer per thread, as large as the largest read. */
  private static final int MAX_READ = 1 << 20;

  /** Not a channel, which an interrupt would close. */
  private final RandomAccessFile writer;

  private final FileChannel reader;
  private volatile long size;

  public UnnamedFile(Path directory) throws IOException {
    Path name = Files.createTempFile(directory, "nyala-", ".tmp");
    try {
      writer = new RandomAccessFile(name.toFile(), "rw");
      reader = FileChannel.open(name);
    } finally {
      Files.delete(name);
    }
  }

  public long size() {
    return size;
  }

  /** Adds the first bytes of an array, and returns their position. */
  public synchronized long append(byte[] bytes, int length) throws IOException {
    if (!reader.isOpen()) {
      throw new ClosedChannelException();
    }
    long position = writer.getFilePointer();
    writer.write(bytes, 0, length);
    size = position + length;
    return position;
  }

  public void read(long position, byte[] into, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int read =
          reader.read(
              ByteBuffer.wrap(into, done, Math.min(length - done, MAX_READ)), position + done);
      if (read < 0) {
        throw new EOFException();
      }
      done += read;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    try (writer) {
      reader.close();
    }
  }
}
