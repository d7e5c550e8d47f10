package dev.nyala.internal.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.VersionInfo;
import org.slf4j.LoggerFactory;

/** The ways in which Hadoop's file systems create a whole file unless its name is taken. */
enum AtomicCreate {
  /** Writes a temporary file and renames it. The rename must fail if its target exists. */
  RENAME {
    @Override
    boolean attempt(FileSystem fileSystem, Path file, byte[] content) throws IOException {
      Path temporary = HadoopFiles.temporaryBeside(file);
      try {
        HadoopFiles.write(HadoopFiles.create(fileSystem, temporary), content);
      } catch (IOException e) {
        throw Failures.notWritten(file.toString(), e);
      }
      return rename(fileSystem, temporary, file);
    }
  },

  /** One PUT with {@code If-None-Match: *}. */
  CONDITIONAL_PUT {
    @Override
    boolean attempt(FileSystem fileSystem, Path file, byte[] content) throws IOException {
      FSDataOutputStreamBuilder<?, ?> builder = HadoopFiles.builder(fileSystem, file);
      builder.must(CONDITION, true);
      try {
        HadoopFiles.write(builder.build(), content);
        return true;
      } catch (AccessDeniedException e) {
        // A repeat of a request that succeeded can be denied too.
        if (HadoopFiles.read(fileSystem, file).isEmpty()) {
          throw Failures.notWritten(file.toString(), e);
        }
        return false;
      } catch (IOException e) {
        if (e instanceof FileAlreadyExistsException
            || e.getClass().getSimpleName().equals("RemoteFileChangedException")) {
          return false;
        }
        throw e;
      }
    }
  };

  private static final String CONDITION = "fs.option.create.conditional.overwrite";
  private static final String PROBE = ".nyala-probe";

  private record Location(FileSystem fileSystem, Path store) {}

  private static final Map<Location, AtomicCreate> VERIFIED = new ConcurrentHashMap<>();

  abstract boolean attempt(FileSystem fileSystem, Path file, byte[] content) throws IOException;

  static boolean rename(FileSystem fileSystem, Path temporary, Path file) throws IOException {
    try {
      if (fileSystem.rename(temporary, file)) {
        return true;
      }
    } catch (FileAlreadyExistsException e) {
      LoggerFactory.getLogger(AtomicCreate.class).debug("{} is taken", file, e);
    }
    fileSystem.delete(temporary, false);
    return false;
  }

  /** Clients repeat requests whose reply was lost, so a writer can lose to itself. */
  boolean createIfAbsent(FileSystem fileSystem, Path file, byte[] content) throws IOException {
    return attempt(fileSystem, file, content)
        || Arrays.equals(
            content,
            HadoopFiles.read(fileSystem, file)
                .orElseThrow(() -> new IOException("it was neither created nor found")));
  }

  /** The way for a store, which is tried out once before anything relies on it. */
  static AtomicCreate of(FileSystem fileSystem, Path store) {
    if (fileSystem instanceof DistributedFileSystem) {
      return RENAME;
    }
    Location location = new Location(fileSystem, store);
    AtomicCreate way = VERIFIED.get(location);
    if (way == null) {
      try {
        way = choose(fileSystem, store);
        way.verify(fileSystem, store);
      } catch (IOException e) {
        throw Failures.notWritten(store.toString(), e);
      }
      VERIFIED.put(location, way);
    }
    return way;
  }

  private static AtomicCreate choose(FileSystem fileSystem, Path store) throws IOException {
    if (fileSystem.hasPathCapability(store, CONDITION)) {
      return CONDITIONAL_PUT;
    }
    if (HadoopFiles.isS3(fileSystem)) {
      throw refusal(
          store,
          ("commits need S3's conditional writes, which take Hadoop 3.4.2 or later (Spark 4.1 has it) with"
                  + " fs.s3a.create.conditional.enabled=true, and this is Hadoop %s.")
              .formatted(VersionInfo.getVersion()));
    }
    String scheme = store.toUri().getScheme();
    String setting = "fs.%s.nyala.atomic-rename".formatted(scheme);
    if (fileSystem.getConf().getBoolean(setting, false) || hasAtomicRename(fileSystem, store)) {
      return RENAME;
    }
    throw refusal(
        store,
        ("its file system is not known to create files atomically, so concurrent commits could be lost."
                + " If its rename is atomic and never overwrites, set the Hadoop property %s=true.")
            .formatted(setting));
  }

  private static boolean hasAtomicRename(FileSystem fileSystem, Path store) throws IOException {
    return switch (store.toUri().getScheme()) {
      case "webhdfs", "swebhdfs" -> true;
      // Azure has access control lists exactly where it has a hierarchical namespace.
      case "abfs", "abfss" -> fileSystem.hasPathCapability(store, CommonPathCapabilities.FS_ACLS);
      default -> false;
    };
  }

  /**
   * Some servers accept the condition and ignore it. The probe stays, so later checks take one try.
   */
  private void verify(FileSystem fileSystem, Path store) throws IOException {
    Path probe = new Path(store, PROBE);
    if (attempt(fileSystem, probe, new byte[] {1}) && attempt(fileSystem, probe, new byte[] {2})) {
      fileSystem.delete(probe, false);
      throw refusal(
          store,
          "the server overwrote a file that it was asked to create only if absent, so concurrent commits could be lost."
              + " Keep the store on a server that honours the condition.");
    }
  }

  private static NotWrittenException refusal(Path store, String reason) {
    return new NotWrittenException(
        "Cannot write to the store at %s: %s It can still be read, and can hold backups."
            .formatted(store, reason),
        null);
  }
}
