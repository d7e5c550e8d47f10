package dev.nyala.internal.upkeep;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.table.Horizon;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Ends history that is no longer wanted, and deletes the files that nothing needs any more. */
public final class Cleanup {
  /** A write may run this long even if history is shorter. */
  static final Duration WRITE_GRACE = Duration.ofHours(6);

  /** What a clean-up did. */
  public record Result(long oldestVersion, int filesDeleted) {}

  private Cleanup() {}

  /** Keeps the history that the table's history_retention asks for. */
  public static Result run(StoredTable table) {
    return expire(
        table, table.clock().instant().minus(table.latest().definition().historyRetention()));
  }

  /**
   * Keeps the version that was the latest at that time, all after it, and those that are pinned.
   */
  public static Result expire(StoredTable table, Instant olderThan) {
    long now = table.clock().millis();
    long oldest = table.log().versionAt(olderThan).orElse(0L);
    long abandoned = table.log().versionAt(Instant.ofEpochMilli(now).minus(WRITE_GRACE)).orElse(0L);
    // From this commit on, nothing can bring back a file that is unused now and about to go.
    Snapshot cleaned =
        table.commit(
            "clean up",
            edit -> {
              Horizon before = edit.base().horizon();
              long kept = Math.max(before.oldestVersion(), oldest);
              edit.setHorizon(
                  new Horizon(kept, Math.max(before.floor(), Math.min(kept, abandoned)), now));
              edit.base().pins().stream()
                  .filter(pin -> pin.expiresMillis() <= now)
                  .forEach(pin -> edit.releasePin(pin.name()));
              return true;
            });
    int deleted = table.files().discard(unusedUnlessOvertaken(table, cleaned));
    table.log().truncate(cleaned);
    return new Result(cleaned.horizon().oldestVersion(), deleted);
  }

  static boolean isDue(StoredTable table, Snapshot snapshot) {
    long interval =
        Math.max(
            snapshot.definition().historyRetention().toMillis() / 8,
            Duration.ofMinutes(1).toMillis());
    return table.clock().millis() - snapshot.horizon().cleanedMillis() > interval;
  }

  /** A later clean-up may remove the commits that this one reads, and then does its work. */
  private static List<String> unusedUnlessOvertaken(StoredTable table, Snapshot cleaned) {
    try {
      return unusedFiles(table, cleaned);
    } catch (NyalaException e) {
      if (table.log().latest().horizon().floor() > cleaned.horizon().floor()) {
        return List.of();
      }
      throw e;
    }
  }

  private static List<String> unusedFiles(StoredTable table, Snapshot cleaned) {
    Horizon horizon = cleaned.horizon();
    Set<String> used = new HashSet<>();
    for (long version :
        Stream.concat(Stream.of(horizon.oldestVersion()), cleaned.pins().stream().map(Pin::version))
            .distinct()
            .toList()) {
      Optional<Snapshot> kept = table.log().at(version);
      if (kept.isEmpty()) {
        // Overtaken as well: what that version uses is no longer known.
        return List.of();
      }
      kept.get().files().forEach(used::add);
    }
    used.addAll(table.log().filesAdded(horizon.oldestVersion(), cleaned.version()));
    // A file that an expired commit brought cannot belong to a running write.
    Set<String> committed = table.log().filesAdded(horizon.floor(), horizon.oldestVersion());
    return table.files().list().entrySet().stream()
        .filter(
            file ->
                !used.contains(file.getKey())
                    && (file.getValue() < horizon.floor() || committed.contains(file.getKey())))
        .map(Map.Entry::getKey)
        .toList();
  }
}
