package dev.nyala.backup.format;

import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Schema;
import java.util.List;
import java.util.Map;

/**
 * The full description of one of Nyala's backups. Writing it completes the backup.
 *
 * @param source the version of the table that the backup ends at
 * @param parentVersion the version that an incremental starts after; -1 for a full backup
 * @param tableRows the rows of the table, which a restore must arrive at
 * @param lastAutoIds the auto-incrementing counters of the tablets that have one
 */
public record Manifest(
    String tableId,
    String tableName,
    long fromMs,
    long toMs,
    Source source,
    long parentVersion,
    long tableRows,
    TableShape shape,
    Map<TabletId, Long> lastAutoIds,
    List<PartFile> files,
    Run run)
    implements Metadata {
  public static final String FILE = ".nyala-manifest.json";

  /** A version of a table. Its commit time tells it from that number in a diverged copy. */
  public record Source(long version, long commitMillis) {
    public static Source of(Snapshot snapshot) {
      return new Source(snapshot.version(), snapshot.commitMillis());
    }
  }

  /**
   * The run of the job that took the backup. A table that matches one of its patterns, but is not
   * among its tables, no longer existed.
   */
  public record Run(List<String> patterns, List<String> tableIds) {}

  public Schema schema() {
    return shape.definition().schema();
  }

  public long rows() {
    return files.stream().mapToLong(PartFile::rows).sum();
  }

  public long bytes() {
    return files.stream().mapToLong(PartFile::bytes).sum();
  }
}
