package dev.nyala.internal.io;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.slf4j.LoggerFactory;

/** A file being written to one of Hadoop's file systems. Closing its stream makes it durable. */
final class HadoopOutput implements Output {
  private final FileSystem fileSystem;
  private final Path file;
  private final FSDataOutputStream stream;
  private long position;
  private boolean released;

  HadoopOutput(FileSystem fileSystem, Path file, FSDataOutputStream stream) {
    this.fileSystem = fileSystem;
    this.file = file;
    this.stream = stream;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      stream.write(bytes, offset, length);
      position += length;
    } catch (IOException e) {
      throw Failures.of("write", file.toString(), e);
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void finish() {
    try {
      stream.close();
      released = true;
    } catch (IOException e) {
      throw Failures.of("write", file.toString(), e);
    }
  }

  @Override
  public void close() {
    if (released) {
      return;
    }
    released = true;
    try {
      if (stream.hasCapability(StreamCapabilities.ABORTABLE_STREAM)) {
        stream.abort();
      } else {
        try {
          stream.close();
        } finally {
          fileSystem.delete(file, false);
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(HadoopOutput.class).debug("Left the unfinished file {}", file, e);
    }
  }
}
