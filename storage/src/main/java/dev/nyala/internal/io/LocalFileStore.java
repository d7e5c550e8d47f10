package dev.nyala.internal.io;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A directory on a local or mounted file system. Hadoop's local file system is not used: it neither
 * syncs nor creates atomically.
 *
 * @param root an absolute path, as text so that it can be serialised
 */
record LocalFileStore(String root) implements FileStore {
  LocalFileStore(Path root) {
    this(root.toString());
  }

  private Path resolve(String path) {
    return Path.of(root, path);
  }

  @Override
  public FileStore child(String directory) {
    return new LocalFileStore(resolve(directory));
  }

  @Override
  public String describe(String path) {
    return resolve(path).toString();
  }

  @Override
  public Input open(String path, long length) {
    return new LocalInput(resolve(path), length);
  }

  @Override
  public Optional<byte[]> read(String path) {
    Path file = resolve(path);
    // Most reads probe for a commit that is not there, and an exception costs more than the probe.
    if (!file.toFile().exists() && LocalDirectories.parent(file).toFile().canExecute()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failures.of("read", file.toString(), e);
    }
  }

  @Override
  public boolean exists(String path) {
    return entry(resolve(path)).isPresent();
  }

  @Override
  public List<Entry> list(String directory) {
    return children(directory).stream()
        .flatMap(child -> entry(child).stream())
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  @Override
  public List<String> names(String directory) {
    return children(directory).stream()
        .map(child -> String.valueOf(child.getFileName()))
        .sorted()
        .toList();
  }

  /** Paths keep a name's bytes, which its text does not if the locale cannot decode them. */
  private List<Path> children(String directory) {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(resolve(directory))) {
      stream.forEach(children::add);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException | DirectoryIteratorException e) {
      throw Failures.of("list", describe(directory), e);
    }
    return children;
  }

  private static Optional<Entry> entry(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      String name = String.valueOf(file.getFileName());
      return Optional.of(new Entry(name, found.isDirectory(), found.size()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Failures.of("look for", file.toString(), e);
    }
  }

  @Override
  public Output create(String path, Placement placement) {
    return new LocalOutput(resolve(path));
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    Path file = resolve(path);
    boolean created = !Files.exists(file) && link(writeTemporary(file, content, true), file);
    try {
      LocalDirectories.sync(LocalDirectories.parent(file));
    } catch (IOException e) {
      throw Failures.of("sync", file.toString(), e);
    }
    return created;
  }

  /** A hard link gives a complete file its name, and unlike a rename it fails if that is taken. */
  private static boolean link(Path temporary, Path file) {
    try {
      Files.createLink(file, temporary);
      return true;
    } catch (IOException | UnsupportedOperationException e) {
      return afterFailedLink(temporary, file, e);
    } finally {
      LocalOutput.discard(temporary);
    }
  }

  private static boolean afterFailedLink(Path temporary, Path file, Exception failure) {
    if (Files.notExists(file) && !(failure instanceof FileAlreadyExistsException)) {
      if (failure instanceof UnsupportedOperationException
          || failure.toString().matches(".*not (permitted|supported|implemented).*")) {
        throw new NotWrittenException(
            ("Cannot write %s: its file system has no hard links, which make commits atomic."
                    + " Use a local disk, NFS, HDFS or S3.")
                .formatted(file),
            failure);
      }
      throw Failures.notWritten(file.toString(), failure);
    }
    try {
      // NFS reports a failure if it had to repeat a request that had succeeded.
      return Files.isSameFile(temporary, file);
    } catch (IOException e) {
      throw Failures.of("write", file.toString(), failure);
    }
  }

  @Override
  public void overwrite(String path, byte[] content) {
    Path file = resolve(path);
    Path temporary = writeTemporary(file, content, false);
    try {
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LocalOutput.discard(temporary);
      throw Failures.of("write", file.toString(), e);
    }
  }

  private static Path writeTemporary(Path file, byte[] content, boolean durable) {
    Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try (FileOutputStream out = LocalDirectories.newFile(temporary)) {
      out.write(content);
      if (durable) {
        out.getFD().sync();
      }
      return temporary;
    } catch (IOException e) {
      LocalOutput.discard(temporary);
      throw Failures.notWritten(file.toString(), e);
    }
  }

  @Override
  public void delete(String path) {
    try {
      deleteTree(resolve(path));
    } catch (IOException | DirectoryIteratorException e) {
      throw Failures.of("delete", describe(path), e);
    }
  }

  /** Follows no symbolic link, and tolerates another process that adds or deletes files. */
  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          deleteTree(child);
        }
      } catch (NoSuchFileException e) {
        return;
      }
    }
    try {
      Files.deleteIfExists(path);
    } catch (DirectoryNotEmptyException refilled) {
      deleteTree(path);
    }
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public List<String> hosts(String path) {
    return List.of();
  }
}
