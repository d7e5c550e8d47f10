package dev.nyala.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A local file that threads read at once. */
final class LocalInput implements Input {
  /** The JDK keeps a native buffer per thread, as large as the largest read. */
  private static final int MAX_READ = 1 << 20;

  private final Path file;
  private final long fileLength;
  private volatile FileChannel channel;
  private boolean closed;

  LocalInput(Path file, long fileLength) {
    this.file = file;
    this.fileLength = fileLength;
    this.channel = open(file, fileLength);
  }

  private static FileChannel open(Path file, long length) {
    try {
      if (Files.size(file) < length) {
        throw Failures.truncated(file.toString(), length);
      }
      return FileChannel.open(file);
    } catch (NoSuchFileException e) {
      throw Failures.missing(file.toString(), e);
    } catch (IOException e) {
      throw Failures.of("read", file.toString(), e);
    }
  }

  @Override
  public void readFully(long position, byte[] into, int offset, int length) {
    int done = 0;
    while (done < length) {
      ByteBuffer part = ByteBuffer.wrap(into, offset + done, Math.min(length - done, MAX_READ));
      try {
        int read = channel.read(part, position + done);
        if (read < 0) {
          throw Failures.truncated(file.toString(), position + length);
        }
        done += read;
      } catch (ClosedChannelException e) {
        reopen(e);
      } catch (IOException e) {
        throw Failures.of("read", file.toString(), e);
      }
    }
  }

  /** Interrupting one reader closes the channel for all, and the others must carry on. */
  private synchronized void reopen(ClosedChannelException cause) {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw Failures.of("read", file.toString(), cause);
    }
    if (!channel.isOpen()) {
      channel = open(file, fileLength);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      channel.close();
    } catch (IOException e) {
      throw Failures.of("close", file.toString(), e);
    }
  }
}
