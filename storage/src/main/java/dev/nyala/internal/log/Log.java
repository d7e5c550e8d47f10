package dev.nyala.internal.log;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.FileStore;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.apache.avro.generic.GenericRecord;
import org.slf4j.LoggerFactory;

/**
 * A numbered series of commits in a directory, from version 0, and the state that they add up to.
 * Any number of threads and processes may share the directory. Reading writes nothing.
 */
public final class Log<S> {
  private static final int CHECKPOINT_INTERVAL = 50;

  private final LogDirectory directory;
  private final LogModel<S> model;
  private final Clock clock;
  private final EntryCodec codec;
  private final LogReader<S> reader;
  private final Publisher<S> publisher;
  private final AtomicReference<Head<S>> cached;

  public Log(FileStore store, LogModel<S> model, Clock clock) {
    this.directory = new LogDirectory(store);
    this.model = model;
    this.clock = clock;
    this.codec = EntryCodec.of(model.actionSchema());
    this.reader = new LogReader<>(directory, codec, model);
    this.publisher = new Publisher<>(directory, reader);
    this.cached = new AtomicReference<>(Head.empty(model));
  }

  /** The state with every commit that was acknowledged before this call. */
  public S latest() {
    return head().state();
  }

  private Head<S> head() {
    Head<S> known = known();
    Head<S> newest = reader.newest(known);
    remember(known, newest);
    return newest;
  }

  private Head<S> known() {
    return Objects.requireNonNull(cached.get());
  }

  /** The version goes down only if the directory was emptied or replaced. */
  private void remember(Head<S> before, Head<S> after) {
    cached.updateAndGet(
        current -> current.equals(before) || current.version() < after.version() ? after : current);
  }

  /** Empty if the version is yet to come, or was truncated away. */
  public Optional<S> at(long version) {
    return headAt(version).map(Head::state);
  }

  private Optional<Head<S>> headAt(long version) {
    Head<S> head = head();
    if (version < 0 || version > head.version()) {
      return Optional.empty();
    }
    return version == head.version() ? Optional.of(head) : reader.at(version);
  }

  /** The commits from the floor up, oldest first. */
  public List<CommitInfo> history() {
    return reader.aboveFloor(
        outline ->
            LongStream.rangeClosed(outline.floor(), head().version())
                .mapToObj(this::info)
                .toList());
  }

  /** The commit that was the latest at that time, unless it is below the floor. */
  public Optional<CommitInfo> lastAtOrBefore(long millis) {
    return reader.aboveFloor(outline -> search(outline.floor(), head().version(), millis));
  }

  private Optional<CommitInfo> search(long low, long high, long millis) {
    if (low > high) {
      return Optional.empty();
    }
    CommitInfo middle = info((low + high) >>> 1);
    return middle.timeMillis() > millis
        ? search(low, middle.version() - 1, millis)
        : search(middle.version() + 1, high, millis).or(() -> Optional.of(middle));
  }

  private CommitInfo info(long version) {
    return reader.commit(version).info();
  }

  /**
   * Shows each commit after one version, up to another. Fails if any of them is below the floor.
   */
  public void replay(long after, long to, BiConsumer<CommitInfo, List<GenericRecord>> visitor) {
    if (after >= to) {
      return;
    }
    try {
      for (long version = after + 1; version <= to; version++) {
        LogEntry commit = reader.commit(version);
        visitor.accept(commit.info(), commit.actions());
      }
    } catch (DamagedFileException e) {
      checkAboveFloor(after + 1);
      throw e;
    }
    checkAboveFloor(after + 1);
  }

  private void checkAboveFloor(long version) {
    long floor = directory.outline().floor();
    if (version < floor) {
      throw new NyalaException(
          "The log in %s no longer has version %d: clean-up has removed all before %d. Try again from there."
              .formatted(directory.store().describe(""), version, floor));
    }
  }

  /**
   * Commits a change durably, however many races it loses first.
   *
   * @return the state just after it, or the latest if it proposed nothing
   * @throws CommitInDoubtException if it may have been published; any other exception means that it
   *     was not
   */
  public S commit(Change<S> change) {
    try (Turn turn = new Turn(directory.store())) {
      while (true) {
        long start = System.nanoTime();
        Head<S> base = head();
        Optional<Proposal> proposal = change.rebase(base.state());
        if (proposal.isEmpty()) {
          return base.state();
        }
        long attemptNanos = System.nanoTime() - start;
        turn.awaitOthers();
        Optional<Head<S>> committed = tryCommit(base, proposal.get());
        if (committed.isPresent()) {
          return committed.get().state();
        }
        turn.lost(attemptNanos);
      }
    }
  }

  private Optional<Head<S>> tryCommit(Head<S> base, Proposal proposal) {
    long time = Math.max(clock.millis(), base.timeMillis());
    CommitInfo info =
        new CommitInfo(
            base.version() + 1,
            UUID.randomUUID().toString(),
            time,
            proposal.operation(),
            new TreeMap<>(proposal.summary()));
    LogEntry commit =
        new LogEntry(info, base.lineage().followedBy(info.id()).lastTwo(), proposal.actions());
    byte[] file = codec.encode(commit);
    // Applied first, so that actions which no reader could apply are never published.
    Head<S> next = base.then(commit, file.length, model);
    if (known().version() > base.version() || !publisher.publish(base, info, file)) {
      return Optional.empty();
    }
    remember(base, next);
    checkpointIfDue(next);
    return Optional.of(next);
  }

  private void checkpointIfDue(Head<S> head) {
    if (head.version() > 0 && head.version() % CHECKPOINT_INTERVAL == 0) {
      try {
        writeCheckpoint(head);
      } catch (RuntimeException e) {
        // The commit stands, and readers start from the checkpoint before.
        LoggerFactory.getLogger(Log.class).warn("Skipped a checkpoint: {}", e.getMessage());
      }
    }
  }

  /** Makes a version readable without the commits before it, if the log still has it. */
  private void checkpoint(long version) {
    if (version >= 0
        && !directory.store().exists(LogDirectory.path(version, LogDirectory.CHECKPOINT))) {
      headAt(version).ifPresent(this::writeCheckpoint);
    }
  }

  private void writeCheckpoint(Head<S> head) {
    CommitInfo info =
        new CommitInfo(
            head.version(),
            head.idOf(head.version()).orElseThrow(),
            head.timeMillis(),
            "checkpoint",
            Map.of());
    byte[] file = codec.encode(new LogEntry(info, head.lineage(), model.checkpoint(head.state())));
    try {
      directory
          .store()
          .createIfAbsent(LogDirectory.path(head.version(), LogDirectory.CHECKPOINT), file);
    } catch (NyalaException e) {
      // A later truncation may have deleted its directory, and has kept whatever is still wanted.
      if (head.version() >= directory.outline().floor()) {
        throw e;
      }
    }
  }

  /** Deletes the versions below a floor, except the kept ones. The latest always stays. */
  public void truncate(long floor, Set<Long> keptVersions) {
    long reached = Math.min(floor, head().version());
    if (reached > 0) {
      keptVersions.stream().filter(version -> version < reached).forEach(this::checkpoint);
      // Written even if it exists: its writer may have died before it was durable.
      headAt(reached).ifPresent(this::writeCheckpoint);
      directory.truncate(reached, keptVersions);
    }
  }
}
