package dev.nyala.internal.table;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.DamagedFileException;
import dev.nyala.error.HistoryExpiredException;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NoSuchTableException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * An open table: its versions, and the way to commit to it. Thread-safe.
 *
 * @param id names its directory, and never changes
 * @param name what it was called when it was opened, for messages
 */
public record StoredTable(String id, TableName name, TableLog log) {
  /** In the summary of a rollback, the version that it went back to. */
  public static final String ROLLED_BACK_TO = "to_version";

  private static final int REWRITE_ATTEMPTS = 3;

  /** Makes the first commit of a table whose directory is empty. */
  public void create(TableSpec spec) {
    TableShape shape = explained(() -> TableShape.create(spec, 0));
    log.commit(
        "create",
        edit -> {
          edit.replaceShape(shape);
          edit.setHorizon(new Horizon(0, 0, clock().millis()));
          return true;
        });
  }

  public TableFiles files() {
    return log.files();
  }

  public Clock clock() {
    return log.clock();
  }

  public Snapshot latest() {
    return live(log.latest());
  }

  public Snapshot at(long version) {
    return at(version, latest());
  }

  private Snapshot at(long version, Snapshot latest) {
    if (version == latest.version()) {
      return latest;
    }
    if (version < 0 || version > latest.version()) {
      throw new InvalidInputException(
          "Table '%s' has no version %d. Use a version from %d to %d."
              .formatted(name, version, latest.horizon().oldestVersion(), latest.version()));
    }
    Optional<Snapshot> kept = latest.keeps(version) ? log.at(version) : Optional.empty();
    return kept.orElseThrow(() -> expired("version " + version));
  }

  /** The version that was the latest at that time. */
  public Snapshot asOf(Instant time) {
    Optional<Long> version = log.versionAt(time);
    if (version.isEmpty() && latest().horizon().oldestVersion() == 0) {
      throw new InvalidInputException(
          "Table '%s' did not exist at %s. Use a time from %s on."
              .formatted(name, time, Instant.ofEpochMilli(at(0).commitMillis())));
    }
    return at(version.orElseThrow(() -> expired("its rows as of " + time)));
  }

  private HistoryExpiredException expired(String request) {
    return new HistoryExpiredException(
        name.toString(), request, log.latest().horizon().oldestVersion());
  }

  /** The commits of the versions that can be read, oldest first. */
  public List<CommitInfo> history() {
    long oldest = latest().horizon().oldestVersion();
    return log.history().stream().filter(commit -> commit.version() >= oldest).toList();
  }

  /** Applies all of the alterations or none. */
  public Snapshot alter(List<Alteration> alterations) {
    return commit(
        "alter",
        edit -> {
          edit.setShape(explained(() -> edit.base().shape().alter(alterations)));
          return true;
        });
  }

  /** Commits a version with the rows and definition of an earlier one. */
  public Snapshot rollback(long version) {
    return commit(
        "rollback",
        edit -> {
          Rollback.apply(edit, at(version, edit.base()));
          return true;
        });
  }

  /** Sets, moves or renews a pin. */
  public Snapshot pin(String pinName, long version) {
    return commit(
        "pin",
        edit -> {
          long kept = at(version, edit.base()).version();
          edit.setPin(new Pin(pinName, kept, clock().millis() + Pin.LIFETIME.toMillis()));
          edit.note("pin", pinName);
          return true;
        });
  }

  /** Returns whether there was such a pin. */
  public boolean releasePin(String pinName) {
    AtomicBoolean found = new AtomicBoolean();
    commit(
        "release pin",
        edit -> {
          found.set(edit.base().pin(pinName).isPresent());
          edit.releasePin(pinName);
          edit.note("pin", pinName);
          return found.get();
        });
    return found.get();
  }

  /** As {@link TableLog#commit}, refused once the table is dropped. */
  public Snapshot commit(String operation, Predicate<Edit> change) {
    return log.commit(
        operation,
        edit -> {
          live(edit.base());
          return change.test(edit);
        });
  }

  /**
   * As {@link #commit}, for a change that brings files which were named at {@code beginVersion}. It
   * deletes those of the created files that it turns out not to use. The change may add to the set.
   */
  public Snapshot commitNewFiles(
      String operation, long beginVersion, Set<String> created, Predicate<Edit> change) {
    Set<String> used = new HashSet<>();
    Snapshot committed;
    try {
      committed =
          commit(
              operation,
              edit -> {
                checkAboveFloor(beginVersion, edit.base());
                boolean proposes = change.test(edit);
                used.clear();
                if (proposes) {
                  edit.files().forEach(used::add);
                }
                return proposes;
              });
    } catch (CommitInDoubtException e) {
      throw e;
    } catch (RuntimeException e) {
      files().discard(created);
      throw e;
    }
    files().discard(created.stream().filter(file -> !used.contains(file)).toList());
    return committed;
  }

  /**
   * Runs a rewrite of the latest snapshot. It starts again if others replace a file that it needs
   * and clean that file up meanwhile.
   */
  public <T> T rewrite(Function<Snapshot, T> rewrite) {
    for (int attempt = 0; attempt < REWRITE_ATTEMPTS; attempt++) {
      Snapshot begin = latest();
      try {
        return rewrite.apply(begin);
      } catch (DamagedFileException e) {
        Snapshot latest = latest();
        // A pin of that version is no help: catching up reads later ones too.
        if (begin.version() >= latest.horizon().oldestVersion()
            || latest.files().anyMatch(e.file()::endsWith)) {
          throw e;
        }
      }
    }
    throw new WriteConflictException(
        ("The history of table '%s' is too short to rewrite its files: %d times, clean-up removed some of them meanwhile."
                + " Nothing was changed. Raise history_retention, and run it again.")
            .formatted(name, REWRITE_ATTEMPTS));
  }

  /** Refuses a write so old that clean-up may have deleted its files. */
  private void checkAboveFloor(long beginVersion, Snapshot latest) {
    if (beginVersion < latest.horizon().floor()) {
      throw new WriteConflictException(
          ("A write to table '%s' began at version %d, so long ago that clean-up took it for abandoned."
                  + " Nothing was written. Run it again; for very long writes, raise history_retention.")
              .formatted(name, beginVersion));
    }
  }

  /** Runs a check of the user's input, and adds the table's name to its complaint. */
  public <T> T explained(Supplier<T> check) {
    return explained(name, check);
  }

  /** The same for a table that may not exist yet. */
  public static <T> T explained(TableName name, Supplier<T> check) {
    try {
      return check.get();
    } catch (InvalidInputException e) {
      throw new InvalidInputException("Table '%s': %s".formatted(name, e.getMessage()), e);
    }
  }

  private Snapshot live(Snapshot snapshot) {
    if (snapshot.version() < 0 || snapshot.isDropped()) {
      throw new NoSuchTableException(
          "Table '%s' has been dropped. Undrop it or create it again.".formatted(name));
    }
    return snapshot;
  }
}
