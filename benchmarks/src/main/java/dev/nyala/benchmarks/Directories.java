package dev.nyala.benchmarks;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** Scratch directories. */
final class Directories {
  private Directories() {}

  /** The bytes of all files beneath a directory, less the checksum files of Hadoop's client. */
  static long size(Path directory) {
    if (!Files.exists(directory)) {
      return 0;
    }
    return FileUtils.listFiles(directory.toFile(), null, true).stream()
        .filter(file -> !file.getName().endsWith(".crc"))
        .mapToLong(File::length)
        .sum();
  }

  static void delete(Path directory) {
    try {
      FileUtils.deleteDirectory(directory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
