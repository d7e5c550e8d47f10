package dev.nyala.backup.care;

import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.internal.task.TaskRunner;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides which of a table's backups may go. */
public final class Cleaning {
  private Cleaning() {}

  /**
   * The backups from before the cut-off that no kept one needs, newest first, so that removing them
   * in order never leaves a gap. The newest backup that passes verification is kept at any age, and
   * so are all after it.
   */
  public static List<Point> expired(TableBackups table, Instant cutOff, TaskRunner runner) {
    Set<Long> kept = new HashSet<>();
    List<Point> newestFirst = List.copyOf(table.points().descendingMap().values());
    for (Point point : newestFirst) {
      if (point.toMs() >= cutOff.toEpochMilli() || !isBackup(point)) {
        keepWithAncestors(point, table, kept);
      }
    }
    if (kept.size() < newestFirst.size()) {
      Verification verification = new Verification(table, runner);
      // A newer one that fails may only be unreadable just now, or be what a repair needs.
      for (Point point : newestFirst) {
        if (!point.isUnfinished()) {
          keepWithAncestors(point, table, kept);
          if (verification.fault(point).isEmpty()) {
            break;
          }
        }
      }
    }
    return newestFirst.stream().filter(point -> !kept.contains(point.toMs())).toList();
  }

  /** Whether a directory shows that a backup job made it. */
  private static boolean isBackup(Point point) {
    return point.has(Manifest.FILE) || point.has(KuduMetadata.FILE) || point.isMarkedUnfinished();
  }

  private static void keepWithAncestors(Point newest, TableBackups table, Set<Long> kept) {
    Point point = newest;
    try {
      while (point != null && kept.add(point.toMs()) && !point.isUnfinished()) {
        point = table.points().get(point.metadata().fromMs());
      }
    } catch (DamagedBackupException e) {
      // Nothing says which earlier backups it needs, should its metadata be put back.
      kept.addAll(table.points().headMap(newest.toMs()).keySet());
    }
  }
}
