package dev.nyala.backup.format;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.io.FileStore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One backup's directory. Its listing and its metadata are read once, when first needed.
 * Thread-safe.
 */
public final class Point {
  /** Starts the name of a file that marks a backup as not complete, or as being removed. */
  public static final String UNFINISHED = ".nyala-unfinished-";

  private static final String SPARK_SCRATCH = "_temporary";

  private final FileStore tableDirectory;
  private final long toMs;
  private @Nullable Map<String, Long> sizes;
  private @Nullable Metadata metadata;

  Point(FileStore tableDirectory, long toMs) {
    this.tableDirectory = tableDirectory;
    this.toMs = toMs;
  }

  public long toMs() {
    return toMs;
  }

  public FileStore directory() {
    return tableDirectory.child(Long.toString(toMs));
  }

  /** The directory's location, for messages. */
  public String path() {
    return tableDirectory.describe(Long.toString(toMs));
  }

  /** The size of each entry of the directory, in name order. */
  public synchronized Map<String, Long> sizes() {
    if (sizes == null) {
      Map<String, Long> listed = new LinkedHashMap<>();
      tableDirectory
          .list(Long.toString(toMs))
          .forEach(entry -> listed.put(entry.name(), entry.bytes()));
      sizes = Collections.unmodifiableMap(listed);
    }
    return sizes;
  }

  public List<String> dataFiles() {
    return sizes().keySet().stream().filter(PartFile::isDataFile).toList();
  }

  /** Whether Nyala wrote its data files, whatever has become of its manifest. */
  public boolean hasNyalasFiles() {
    return dataFiles().stream().anyMatch(name -> name.endsWith(PartFile.NYALA_SUFFIX));
  }

  public boolean has(String file) {
    return sizes().containsKey(file);
  }

  /**
   * Whether a job is still writing it, or was killed. Data files with neither metadata nor such a
   * mark are a finished backup that lost its metadata, which a restore must not pass over.
   */
  public boolean isUnfinished() {
    return !has(Manifest.FILE)
        && !has(KuduMetadata.FILE)
        && (isMarkedUnfinished() || dataFiles().isEmpty());
  }

  public boolean isMarkedUnfinished() {
    return has(SPARK_SCRATCH)
        || sizes().keySet().stream().anyMatch(name -> name.startsWith(UNFINISHED));
  }

  /** Nyala's manifest if there is one, else Kudu's metadata. */
  public synchronized Metadata metadata() {
    if (metadata == null) {
      boolean ours = has(Manifest.FILE) || (!has(KuduMetadata.FILE) && hasNyalasFiles());
      metadata = ours ? read(Manifest.FILE, ManifestJson::parse) : kuduMetadata();
    }
    return metadata;
  }

  public Manifest manifest() {
    if (metadata() instanceof Manifest manifest) {
      return manifest;
    }
    throw new DamagedBackupException(directory().describe(Manifest.FILE), "is missing");
  }

  public KuduMetadata kuduMetadata() {
    return read(KuduMetadata.FILE, KuduMetadata::parse);
  }

  private <M extends Metadata> M read(String file, Function<byte[], M> parser) {
    String path = directory().describe(file);
    byte[] content =
        directory().read(file).orElseThrow(() -> new DamagedBackupException(path, "is missing"));
    M parsed;
    try {
      parsed = parser.apply(content);
    } catch (IllegalArgumentException | InvalidInputException e) {
      throw new DamagedBackupException(path, "cannot be read: " + e.getMessage(), e);
    }
    if (parsed.toMs() != toMs || parsed.fromMs() >= toMs) {
      throw new DamagedBackupException(
          path,
          "describes a backup from %d to %d, not this one"
              .formatted(parsed.fromMs(), parsed.toMs()));
    }
    return parsed;
  }

  /** Fails unless every file that the manifest lists is there, with its size. */
  public void checkSizes() {
    if (!(metadata() instanceof Manifest manifest)) {
      checkKudusFiles();
      return;
    }
    for (PartFile file : manifest.files()) {
      Long size = sizes().get(file.name());
      if (size == null || size != file.bytes()) {
        throw new DamagedBackupException(
            directory().describe(file.name()),
            size == null
                ? "is missing"
                : "has %d bytes instead of %d".formatted(size, file.bytes()));
      }
    }
  }

  /** Kudu lists no files, but on a local disk Hadoop leaves a checksum file beside each. */
  private void checkKudusFiles() {
    for (String name : sizes().keySet()) {
      String file = withoutCrc(name);
      if (PartFile.isDataFile(file) && !has(file)) {
        throw new DamagedBackupException(directory().describe(file), "is missing");
      }
    }
    if (dataFiles().isEmpty()) {
      throw new DamagedBackupException(
          path(), "has lost its data files: Kudu always writes at least one");
    }
  }

  /** The size of its data files. */
  public long bytes() {
    return dataFiles().stream().mapToLong(name -> sizes().getOrDefault(name, 0L)).sum();
  }

  /**
   * Deletes the backup's own files, and then its directory if that holds nothing else. The metadata
   * goes first, so that an interrupted removal leaves an unfinished backup, not a damaged one.
   */
  public void remove() {
    FileStore directory = directory();
    String mark = UNFINISHED + "removal";
    directory.overwrite(mark, new byte[0]);
    directory.delete(KuduMetadata.FILE);
    directory.delete(Manifest.FILE);
    sizes().keySet().stream()
        .filter(name -> !name.equals(mark) && isOwn(withoutCrc(name)))
        .forEach(directory::delete);
    directory.delete(mark);
    removeIfEmpty();
  }

  /** Deletes the directory if it is empty. */
  public void removeIfEmpty() {
    if (tableDirectory.list(Long.toString(toMs)).isEmpty()) {
      tableDirectory.delete(Long.toString(toMs));
    }
  }

  /** The name of the file that a checksum file of Hadoop's belongs to; any other name as it is. */
  private static String withoutCrc(String name) {
    return name.replaceFirst("^\\.(.+)\\.crc$", "$1");
  }

  private static boolean isOwn(String name) {
    return PartFile.isDataFile(name)
        || name.startsWith(UNFINISHED)
        || name.matches("\\.[0-9a-f-]{36}\\.tmp")
        || Set.of(Manifest.FILE, KuduMetadata.FILE, SPARK_SCRATCH, "_SUCCESS").contains(name);
  }
}
