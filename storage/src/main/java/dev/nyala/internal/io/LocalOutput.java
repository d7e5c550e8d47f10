package dev.nyala.internal.io;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** A local file being written. */
final class LocalOutput implements Output {
  private final Path file;
  private final FileOutputStream stream;
  private final BufferedOutputStream buffered;
  private long position;
  private boolean finished;

  LocalOutput(Path file) {
    this.file = file;
    try {
      this.stream = LocalDirectories.newFile(file);
    } catch (IOException e) {
      throw Failures.notWritten(file.toString(), e);
    }
    this.buffered = new BufferedOutputStream(stream, 1 << 15);
  }

  /** Deletes a file that nothing refers to. Failing to is no reason to fail the caller. */
  static void discard(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LoggerFactory.getLogger(LocalOutput.class).debug("Left the unused file {}", file, e);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      buffered.write(bytes, offset, length);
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
    try (stream) {
      buffered.flush();
      stream.getFD().sync();
      LocalDirectories.sync(LocalDirectories.parent(file));
    } catch (IOException e) {
      throw Failures.of("write", file.toString(), e);
    }
    finished = true;
  }

  @Override
  public void close() {
    if (finished) {
      return;
    }
    try {
      stream.close();
    } catch (IOException e) {
      throw Failures.of("close", file.toString(), e);
    } finally {
      discard(file);
    }
  }
}
