package dev.nyala.internal.io;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.OpenFileOptions;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * A file on one of Hadoop's file systems. On S3 each read has a stream of its own: opening one
 * costs no request, while a shared one would make threads take turns and hold a connection when
 * idle.
 */
final class HadoopInput implements Input {
  private final FileSystem fileSystem;
  private final Path file;
  private final long fileLength;
  private final @Nullable FSDataInputStream shared;

  HadoopInput(FileSystem fileSystem, Path file, long fileLength) throws IOException {
    this.fileSystem = fileSystem;
    this.file = file;
    this.fileLength = fileLength;
    try {
      this.shared = HadoopFiles.isS3(fileSystem) ? null : open(fileSystem, file, fileLength);
    } catch (FileNotFoundException e) {
      throw Failures.missing(file.toString(), e);
    }
  }

  private static FSDataInputStream open(FileSystem fileSystem, Path file, long length)
      throws IOException {
    return FutureIO.awaitFuture(
        fileSystem
            .openFile(file)
            .optLong(OpenFileOptions.FS_OPTION_OPENFILE_LENGTH, length)
            .opt(
                OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY,
                OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_RANDOM)
            .optLong("fs.s3a.readahead.range", 0)
            .build());
  }

  @Override
  public void readFully(long position, byte[] into, int offset, int length) {
    try {
      if (shared != null) {
        shared.readFully(position, into, offset, length);
      } else {
        try (FSDataInputStream own = open(fileSystem, file, fileLength)) {
          own.readFully(position, into, offset, length);
        }
      }
    } catch (FileNotFoundException e) {
      throw Failures.missing(file.toString(), e);
    } catch (EOFException e) {
      throw Failures.truncated(file.toString(), position + length);
    } catch (IOException e) {
      throw Failures.of("read", file.toString(), e);
    }
  }

  @Override
  public void close() {
    try {
      if (shared != null) {
        shared.close();
      }
    } catch (IOException e) {
      throw Failures.of("close", file.toString(), e);
    }
  }
}
