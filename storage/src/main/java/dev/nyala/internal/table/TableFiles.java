package dev.nyala.internal.table;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.parquet.FileSlice;
import java.io.Serializable;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.LoggerFactory;

/**
 * A table's data and bitmap files. Each name starts with the version at which its write began,
 * which tells clean-up whether that write could still commit.
 *
 * @param directory the table's own directory
 */
public record TableFiles(FileStore directory) implements Serializable {
  private static final String DATA = "data";

  /** After this many failed deletes the file system is taken to be down. */
  private static final int MAX_FAILURES = 10;

  /** A path that nobody has used, for a write that began at that version. */
  public String newFile(long beginVersion, String extension) {
    return DATA + "/" + beginVersion + "-" + UUID.randomUUID() + "." + extension;
  }

  /** Every data file, used or not, with the version at which its write began. */
  public Map<String, Long> list() {
    Map<String, Long> files = new LinkedHashMap<>();
    for (FileStore.Entry entry : directory.list(DATA)) {
      // Anything of another form is not ours to touch.
      if (entry.name().matches("\\d{1,18}-[0-9a-f-]{36}\\.\\w+")) {
        files.put(
            DATA + "/" + entry.name(),
            Long.parseLong(entry.name().substring(0, entry.name().indexOf('-'))));
      }
    }
    return files;
  }

  public FileSlice slice(RowSet rowSet) {
    return new FileSlice(directory, rowSet.file(), 0, rowSet.bytes());
  }

  /** The row set's dead positions. The bitmap is shared: do not change it. */
  public RoaringBitmap dead(RowSet rowSet) {
    return DeathBitmaps.read(directory, rowSet.deaths());
  }

  /** Deletes files that nothing uses, and counts them. A failure only leaves one to clean-up. */
  public int discard(Collection<String> files) {
    int deleted = 0;
    int failed = 0;
    for (Iterator<String> each = files.iterator(); each.hasNext() && failed < MAX_FAILURES; ) {
      try {
        directory.delete(each.next());
        deleted++;
      } catch (NyalaException e) {
        failed++;
        LoggerFactory.getLogger(TableFiles.class)
            .warn("Left an unused file for a later clean-up: {}", e.getMessage());
      }
    }
    return deleted;
  }
}
