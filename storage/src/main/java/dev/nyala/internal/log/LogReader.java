package dev.nyala.internal.log;

import static dev.nyala.internal.log.LogDirectory.CHECKPOINT;
import static dev.nyala.internal.log.LogDirectory.COMMIT;

import dev.nyala.error.DamagedFileException;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.log.LogDirectory.Outline;
import dev.nyala.internal.log.LogDirectory.Segment;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds versions of a log from its files, while others may be adding and deleting them. */
record LogReader<S>(LogDirectory directory, EntryCodec codec, LogModel<S> model) {
  /** Further behind than this, starting from a checkpoint is quicker. */
  private static final int MAX_CATCH_UP = 100;

  /** The newest version, reached from a known one if its commit is still there. */
  Head<S> newest(Head<S> known) {
    return catchUp(known).orElseGet(() -> notBehind(known, aboveFloor(this::loadNewest)));
  }

  private Optional<Head<S>> catchUp(Head<S> known) {
    Head<S> head = known;
    while (known.version() >= 0 && head.version() - known.version() < MAX_CATCH_UP) {
      long next = head.version() + 1;
      Optional<byte[]> file = directory.store().read(LogDirectory.path(next, COMMIT));
      if (file.isEmpty()) {
        return isStillInLog(known) ? Optional.of(head) : Optional.empty();
      }
      LogEntry commit = decode(file.get(), next, COMMIT);
      if (!head.isParentOf(commit)) {
        break;
      }
      head = head.then(commit, file.get().length, model);
    }
    return Optional.empty();
  }

  /**
   * Whether no commit after this one has been deleted, so that a free name marks the end of the log
   * and not a hole. The id is compared because a stale writer may have refilled the name.
   */
  boolean isStillInLog(Head<S> head) {
    if (head.version() < 0) {
      return directory.outline().floor() == 0;
    }
    byte[] marker = new byte[Lineage.ID_BYTES];
    try (Input file =
        directory.store().open(LogDirectory.path(head.version(), COMMIT), head.fileBytes())) {
      file.readFully(head.fileBytes() - marker.length, marker, 0, marker.length);
    } catch (DamagedFileException gone) {
      return false;
    }
    return new Lineage(marker).id(0).equals(head.lineage().id(0));
  }

  private Head<S> notBehind(Head<S> known, Head<S> loaded) {
    boolean sameLog =
        loaded.version() >= 0 && known.idOf(loaded.version()).equals(loaded.lineage().id(0));
    if (sameLog && loaded.version() < known.version()) {
      throw missing(loaded.version() + 1, COMMIT);
    }
    return loaded;
  }

  /**
   * Runs a read of versions from the floor up. It is repeated if the floor rose meanwhile, since
   * files may then have gone, or been refilled by stale writers.
   */
  <T> T aboveFloor(Function<Outline, T> read) {
    Outline before = directory.outline();
    while (true) {
      Supplier<T> outcome = attempt(read, before);
      Outline after = directory.outline();
      if (after.floor() == before.floor()) {
        return outcome.get();
      }
      before = after;
    }
  }

  private static <T> Supplier<T> attempt(Function<Outline, T> read, Outline outline) {
    try {
      T result = read.apply(outline);
      return () -> result;
    } catch (DamagedFileException e) {
      return () -> {
        throw e;
      };
    }
  }

  private Head<S> loadNewest(Outline outline) {
    for (int i = outline.segments().size() - 1; i >= 0; i--) {
      Segment segment = directory.segment(outline.segments().get(i));
      Optional<Long> newest =
          Stream.concat(segment.commits().stream(), segment.checkpoints().stream())
              .max(Long::compare);
      if (newest.isPresent() && newest.get() >= outline.floor()) {
        return load(newest.get(), segment, outline.floor());
      }
    }
    if (outline.floor() > 0) {
      throw missing(outline.floor(), COMMIT);
    }
    return Head.empty(model);
  }

  /** A version no newer than the newest, as the checkpoint that it has or would have. */
  Optional<Head<S>> at(long version) {
    return aboveFloor(
        outline ->
            version >= outline.floor()
                ? Optional.of(
                    load(
                        version,
                        directory.segment(LogDirectory.segmentOf(version)),
                        outline.floor()))
                : read(version, CHECKPOINT).map(checkpoint -> restore(checkpoint, 0)));
  }

  private Head<S> load(long version, Segment itsSegment, long floor) {
    Head<S> head = Head.empty(model);
    OptionalLong start = lastCheckpoint(version, itsSegment, floor);
    if (start.isPresent()) {
      long first = start.getAsLong();
      LogEntry checkpoint = read(first, CHECKPOINT).orElseThrow(() -> missing(first, CHECKPOINT));
      head = restore(checkpoint, first == version ? verifiedLength(checkpoint) : 0);
    }
    while (head.version() < version) {
      long next = head.version() + 1;
      byte[] file = commitFile(next);
      LogEntry commit = decode(file, next, COMMIT);
      if (!head.isParentOf(commit)) {
        throw new DamagedFileException(
            directory.describe(next, COMMIT), "does not follow the commit before it", null);
      }
      head = head.then(commit, file.length, model);
    }
    return head;
  }

  private OptionalLong lastCheckpoint(long version, Segment itsSegment, long floor) {
    long last = LogDirectory.segmentOf(version);
    for (long first = last;
        first >= LogDirectory.segmentOf(floor);
        first -= LogDirectory.SEGMENT_VERSIONS) {
      OptionalLong found =
          (first == last ? itsSegment : directory.segment(first))
              .checkpoints().stream()
                  .mapToLong(Long::longValue)
                  .filter(each -> floor <= each && each <= version)
                  .max();
      if (found.isPresent()) {
        return found;
      }
    }
    return floor > 0 ? OptionalLong.of(floor) : OptionalLong.empty();
  }

  /** The length of a checkpoint's own commit file. */
  private int verifiedLength(LogEntry checkpoint) {
    long version = checkpoint.info().version();
    byte[] file = commitFile(version);
    if (!decode(file, version, COMMIT).info().id().equals(checkpoint.info().id())) {
      throw new DamagedFileException(
          directory.describe(version, COMMIT), "does not match its checkpoint", null);
    }
    return file.length;
  }

  private Head<S> restore(LogEntry checkpoint, int commitBytes) {
    CommitInfo info = checkpoint.info();
    S state = model.apply(model.empty(), info, checkpoint.actions());
    return new Head<>(info.version(), info.timeMillis(), checkpoint.lineage(), commitBytes, state);
  }

  /** A commit that must exist. */
  LogEntry commit(long version) {
    return decode(commitFile(version), version, COMMIT);
  }

  private byte[] commitFile(long version) {
    return directory
        .store()
        .read(LogDirectory.path(version, COMMIT))
        .orElseThrow(() -> missing(version, COMMIT));
  }

  private Optional<LogEntry> read(long version, String kind) {
    return directory
        .store()
        .read(LogDirectory.path(version, kind))
        .map(file -> decode(file, version, kind));
  }

  private LogEntry decode(byte[] file, long version, String kind) {
    return codec.decode(file, version, directory.describe(version, kind));
  }

  private DamagedFileException missing(long version, String kind) {
    return new DamagedFileException(directory.describe(version, kind), "is missing", null);
  }
}
