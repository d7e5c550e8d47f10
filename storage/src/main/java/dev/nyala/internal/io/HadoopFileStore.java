package dev.nyala.internal.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * A directory on HDFS, S3 or any other of Hadoop's file systems.
 *
 * @param top the directory that was opened, of which this is one or a descendant
 * @param root a qualified path
 */
record HadoopFileStore(URI fileSystemUri, String top, String root, HadoopSettings settings)
    implements FileStore {
  @FunctionalInterface
  private interface Operation<T> {
    T run(FileSystem fileSystem, Path file) throws IOException;
  }

  static HadoopFileStore open(String location, Configuration configuration) {
    try {
      Path path = new Path(location);
      URI given =
          path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
      URI uri =
          new URI(
              given.getScheme().toLowerCase(Locale.ROOT), given.getAuthority(), "/", null, null);
      HadoopSettings settings = new HadoopSettings(configuration);
      // A bare bucket has an empty path, below which Hadoop can resolve nothing.
      Path directory = path.toUri().getPath().isEmpty() ? new Path(uri) : path;
      String root = settings.fileSystem(uri).makeQualified(directory).toString();
      return new HadoopFileStore(uri, root, root, settings);
    } catch (IOException | URISyntaxException | RuntimeException e) {
      throw Failures.of("open", location, e);
    }
  }

  private <T> T run(String verb, String path, Operation<T> operation) {
    try {
      return operation.run(settings.fileSystem(fileSystemUri), new Path(describe(path)));
    } catch (IOException | UncheckedIOException e) {
      throw Failures.of(verb, describe(path), e);
    }
  }

  @Override
  public FileStore child(String directory) {
    return new HadoopFileStore(fileSystemUri, top, describe(directory), settings);
  }

  @Override
  public String describe(String path) {
    return path.isEmpty() || root.endsWith("/") ? root + path : root + "/" + path;
  }

  @Override
  public Input open(String path, long length) {
    return run("read", path, (fileSystem, file) -> new HadoopInput(fileSystem, file, length));
  }

  @Override
  public Optional<byte[]> read(String path) {
    return run("read", path, HadoopFiles::read);
  }

  @Override
  public boolean exists(String path) {
    return run("look for", path, FileSystem::exists);
  }

  @Override
  public List<Entry> list(String directory) {
    return run("list", directory, HadoopFileStore::entries);
  }

  private static List<Entry> entries(FileSystem fileSystem, Path directory) throws IOException {
    try {
      return Stream.of(fileSystem.listStatus(directory))
          .map(each -> new Entry(each.getPath().getName(), each.isDirectory(), each.getLen()))
          .sorted(Comparator.comparing(Entry::name))
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public Output create(String path, Placement placement) {
    return run(
        "write",
        path,
        (fileSystem, file) -> {
          FSDataOutputStream stream =
              fileSystem instanceof DistributedFileSystem hdfs
                  ? HdfsPlacement.create(hdfs, new Path(root), file, placement)
                  : HadoopFiles.create(fileSystem, file);
          return new HadoopOutput(fileSystem, file, stream);
        });
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return run(
        "write",
        path,
        (fileSystem, file) ->
            AtomicCreate.of(fileSystem, new Path(top)).createIfAbsent(fileSystem, file, content));
  }

  @Override
  public void overwrite(String path, byte[] content) {
    run(
        "write",
        path,
        (fileSystem, file) -> {
          HadoopFiles.overwrite(fileSystem, file, content);
          return file;
        });
  }

  @Override
  public void delete(String path) {
    run("delete", path, (fileSystem, file) -> fileSystem.delete(file, true));
  }

  @Override
  public List<String> hosts(String path) {
    return run(
        "locate",
        path,
        (fileSystem, file) ->
            fileSystem instanceof DistributedFileSystem hdfs
                ? HdfsPlacement.hosts(hdfs, file)
                : List.of());
  }
}
