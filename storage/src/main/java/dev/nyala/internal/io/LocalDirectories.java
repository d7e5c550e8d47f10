package dev.nyala.internal.io;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/** Creates local files and directories that take the permissions of the directory they are in. */
final class LocalDirectories {
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final String MODE = "unix:mode";
  private static final int STICKY = 01000;
  private static final int FILE_BITS = 0666;
  private static final int DIRECTORY_BITS = 02777;

  private LocalDirectories() {}

  static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  /** A stream rather than a channel, because an interrupt closes a channel. */
  static FileOutputStream newFile(Path file) throws IOException {
    create(parent(file));
    FileOutputStream out = new FileOutputStream(file.toFile());
    inheritPermissions(file, FILE_BITS);
    return out;
  }

  private static void create(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return;
    }
    create(parent(directory));
    try {
      Files.createDirectory(directory);
      inheritPermissions(directory, DIRECTORY_BITS);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(directory)) {
        throw new NotDirectoryException(directory.toString());
      }
    }
    sync(parent(directory));
  }

  /** Lets the members of a group share a store, whatever their umasks. */
  private static void inheritPermissions(Path path, int bits) {
    if (!UNIX) {
      return;
    }
    try {
      int mode = (Integer) Files.getAttribute(parent(path), MODE);
      // A sticky directory such as /tmp is open to all, which its contents should not be.
      if ((mode & STICKY) == 0) {
        Files.setAttribute(path, MODE, mode & bits);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LocalDirectories.class)
          .debug("{} keeps its default permissions", path, e);
    }
  }

  /** Makes the names in a directory durable. Windows can neither do that nor needs it. */
  static void sync(Path directory) throws IOException {
    if (!UNIX) {
      return;
    }
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
