package dev.nyala.internal.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Reads and writes whole files, each in the way that suits its file system. */
final class HadoopFiles {
  private HadoopFiles() {}

  /** By class, since a cluster may map the scheme s3 to it too. Its jar is optional. */
  static boolean isS3(FileSystem fileSystem) {
    return fileSystem.getClass().getName().equals("org.apache.hadoop.fs.s3a.S3AFileSystem");
  }

  static Optional<byte[]> read(FileSystem fileSystem, Path file) throws IOException {
    try (FSDataInputStream in = fileSystem.open(file)) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** The option spares S3 the requests that look for a file or directory of that name. */
  static FSDataOutputStreamBuilder<?, ?> builder(FileSystem fileSystem, Path file) {
    FSDataOutputStreamBuilder<?, ?> builder = fileSystem.createFile(file);
    builder.recursive();
    builder.overwrite(true);
    builder.opt("fs.s3a.create.performance", true);
    return builder;
  }

  /** Starts a file that is durable once it is closed. */
  static FSDataOutputStream create(FileSystem fileSystem, Path file) throws IOException {
    return fileSystem instanceof DistributedFileSystem hdfs
        ? hdfs.createFile(file).recursive().syncBlock().build()
        : builder(fileSystem, file).build();
  }

  static void write(FSDataOutputStream stream, byte[] content) throws IOException {
    try (stream) {
      stream.write(content);
    }
  }

  static Path temporaryBeside(Path file) {
    return new Path(file.getParent(), "." + UUID.randomUUID() + ".tmp");
  }

  static void overwrite(FileSystem fileSystem, Path file, byte[] content) throws IOException {
    if (isS3(fileSystem)) {
      write(create(fileSystem, file), content);
      return;
    }
    Path temporary = temporaryBeside(file);
    write(create(fileSystem, temporary), content);
    if (fileSystem instanceof DistributedFileSystem hdfs) {
      hdfs.rename(temporary, file, Options.Rename.OVERWRITE);
      return;
    }
    fileSystem.delete(file, false);
    if (!fileSystem.rename(temporary, file)) {
      fileSystem.delete(temporary, false);
      throw new IOException("another writer replaced it at the same moment");
    }
  }
}
