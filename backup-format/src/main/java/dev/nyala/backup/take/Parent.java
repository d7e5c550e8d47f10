package dev.nyala.backup.take;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Text;
import dev.nyala.backup.run.Workplace;
import dev.nyala.error.HistoryExpiredException;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The backup that an incremental builds on.
 *
 * @param snapshot the table as that backup holds it
 */
record Parent(Chain chain, Snapshot snapshot) {
  /** Why a backup cannot be built on. */
  private static final class Unusable extends NyalaException {
    private static final long serialVersionUID = 1L;

    Unusable(String reason) {
      super(reason);
    }
  }

  long toMs() {
    return chain.last().toMs();
  }

  /** A clean removes a chain from its end, once another run has finished a newer one. */
  void checkStillThere() {
    if (!chain.last().directory().exists(Manifest.FILE)) {
      throw Attempt.removedMeanwhile(chain.last());
    }
  }

  /**
   * The parent of a backup of this snapshot; none for a full backup, with a notice if unasked for.
   */
  static Optional<Parent> choose(
      StoredTable table,
      Snapshot target,
      TableBackups backups,
      BackupOptions options,
      Workplace place) {
    Optional<Point> candidate =
        options.forceFull() ? Optional.empty() : candidate(backups, options);
    if (candidate.isEmpty()) {
      return Optional.empty();
    }
    try {
      Chain chain = backups.chainTo(candidate.get());
      chain.checkSizes();
      checkAge(chain, options, place);
      return Optional.of(new Parent(chain, snapshotOf(chain, table, target)));
    } catch (Unusable | DamagedBackupException e) {
      String reason =
          e instanceof DamagedBackupException damaged ? damaged.fault() : e.getMessage();
      place.notice(table.name(), "taking a full backup, because " + reason + ".");
      return Optional.empty();
    }
  }

  private static Optional<Point> candidate(TableBackups backups, BackupOptions options) {
    if (options.fromMs().isEmpty()) {
      return backups.newest(options.timestampMs().map(time -> time - 1).orElse(Long.MAX_VALUE));
    }
    long fromMs = options.fromMs().get();
    Optional<Point> found = backups.newest(fromMs);
    if (found.isEmpty() || found.get().toMs() != fromMs) {
      throw new InvalidInputException(
          "No backup ends at --fromMs %d, so nothing could be restored from one that starts there. %s"
              .formatted(
                  fromMs,
                  found
                      .map(point -> "Use " + point.toMs() + ", or leave it out.")
                      .orElse("Leave it out.")));
    }
    return found;
  }

  private static void checkAge(Chain chain, BackupOptions options, Workplace place) {
    long fullMs = chain.points().get(0).toMs();
    Duration age =
        Duration.ofMillis(options.timestampMs().orElseGet(place.clock()::millis) - fullMs);
    if (options.fullEvery().filter(every -> age.compareTo(every) >= 0).isPresent()) {
      throw new Unusable(
          "the last one, %s, is older than --fullEvery".formatted(Text.time(fullMs)));
    }
  }

  private static Snapshot snapshotOf(Chain chain, StoredTable table, Snapshot target) {
    List<Manifest> manifests = chain.manifests();
    Manifest.Source source = manifests.get(manifests.size() - 1).source();
    String backup = "backup " + chain.last().toMs();
    if (source.version() > target.version()) {
      throw new Unusable(
          "%s holds version %d, which is later than %d"
              .formatted(backup, source.version(), target.version()));
    }
    if (source.version() < target.generation()) {
      throw new Unusable("the table was replaced after " + backup);
    }
    Snapshot snapshot;
    try {
      snapshot = table.at(source.version());
    } catch (HistoryExpiredException e) {
      throw new Unusable(
          "the table's history no longer has version %d, where %s ends"
              .formatted(source.version(), backup));
    }
    if (!Manifest.Source.of(snapshot).equals(source)) {
      throw new Unusable(backup + " was taken from a copy of the table with another history");
    }
    return snapshot;
  }
}
