package dev.nyala.internal.table;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.log.Log;
import dev.nyala.internal.log.Proposal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A table's log, typed. It caches the latest snapshot, so share one per table. Thread-safe. */
public final class TableLog {
  private final Log<Snapshot> log;
  private final TableFiles files;
  private final Clock clock;
  private final Runnable storeUpkeep;
  private final AtomicBoolean upkeepRunning = new AtomicBoolean();

  /** The store's upkeep is run after the table's own. */
  public TableLog(FileStore directory, Clock clock, Runnable storeUpkeep) {
    this.storeUpkeep = storeUpkeep;
    this.log = new Log<>(directory.child("log"), new TableModel(), clock);
    this.files = new TableFiles(directory);
    this.clock = clock;
  }

  /** The latest snapshot, even of a dropped table; its version is -1 if there is no table. */
  public Snapshot latest() {
    return log.latest();
  }

  /** A version that the log still has, even if its data is gone. */
  public Optional<Snapshot> at(long version) {
    return log.at(version);
  }

  /** The version that was the latest at that time, if the log reaches back so far. */
  public Optional<Long> versionAt(Instant time) {
    // Saturates, where Instant.toEpochMilli would overflow.
    long millis = TimeUnit.MILLISECONDS.convert(Duration.between(Instant.EPOCH, time));
    return log.lastAtOrBefore(millis).map(CommitInfo::version);
  }

  /**
   * Commits the edit that the change makes of the latest snapshot. After a lost race the change is
   * called again, with a new edit.
   *
   * @param change returns false to commit nothing
   */
  public Snapshot commit(String operation, Predicate<Edit> change) {
    return log.commit(
        latest -> {
          Edit edit = new Edit(latest);
          return change.test(edit)
              ? Optional.of(new Proposal(operation, edit.summary(), edit.actions()))
              : Optional.empty();
        });
  }

  /** The files that the commits after one version, up to another, brought into the table. */
  public Set<String> filesAdded(long after, long to) {
    Set<String> added = new HashSet<>();
    log.replay(
        after,
        to,
        (commit, actions) ->
            actions.forEach(action -> ActionReader.addedFile(action).ifPresent(added::add)));
    return added;
  }

  /** Deletes the commits below the snapshot's floor, but keeps its pinned versions readable. */
  public void truncate(Snapshot cleaned) {
    long floor = cleaned.horizon().floor();
    Set<Long> pinned =
        cleaned.pins().stream()
            .map(Pin::version)
            .filter(version -> version < floor)
            .collect(Collectors.toSet());
    log.truncate(floor, pinned);
  }

  /** Runs the table's upkeep and then the store's, unless another thread is at it. */
  public void unlessBusy(Runnable upkeep) {
    if (upkeepRunning.compareAndSet(false, true)) {
      try {
        upkeep.run();
        storeUpkeep.run();
      } finally {
        upkeepRunning.set(false);
      }
    }
  }

  List<CommitInfo> history() {
    return log.history();
  }

  TableFiles files() {
    return files;
  }

  Clock clock() {
    return clock;
  }
}
