package dev.nyala.internal.log;

import dev.nyala.internal.io.FileStore;
import java.util.List;
import java.util.Set;

/**
 * The names of a log's files. Each hundred versions have a directory, a segment, so that finding
 * the newest takes two short listings however long the log is.
 */
record LogDirectory(FileStore store) {
  static final int SEGMENT_VERSIONS = 100;
  static final String COMMIT = ".commit.avro";
  static final String CHECKPOINT = ".checkpoint.avro";
  private static final String FLOOR = ".floor";
  private static final int DIGITS = 12;
  private static final byte[] EMPTY = {};

  /**
   * The top of the directory at one moment.
   *
   * @param floors in ascending order; all but the last are left over
   * @param segments the first version of each, in ascending order
   */
  record Outline(List<Long> floors, List<Long> segments) {
    /** The oldest version whose commit is kept. */
    long floor() {
      return floors.isEmpty() ? 0 : floors.get(floors.size() - 1);
    }
  }

  /** The versions that have files in a segment, in ascending order. */
  record Segment(List<Long> commits, List<Long> checkpoints) {}

  static long segmentOf(long version) {
    return version - version % SEGMENT_VERSIONS;
  }

  static String path(long version, String kind) {
    return name(segmentOf(version)) + "/" + name(version) + kind;
  }

  private static String name(long version) {
    String digits = Long.toString(version);
    return "0".repeat(DIGITS - digits.length()) + digits;
  }

  String describe(long version, String kind) {
    return store.describe(path(version, kind));
  }

  Outline outline() {
    List<String> names = store.names("");
    return new Outline(versions(names, FLOOR), versions(names, ""));
  }

  Segment segment(long first) {
    List<String> names = store.names(name(first));
    return new Segment(versions(names, COMMIT), versions(names, CHECKPOINT));
  }

  private static List<Long> versions(List<String> names, String kind) {
    return names.stream()
        .filter(name -> name.length() == DIGITS + kind.length() && name.endsWith(kind))
        .filter(name -> name.chars().limit(DIGITS).allMatch(c -> c >= '0' && c <= '9'))
        .map(name -> Long.parseLong(name, 0, DIGITS, 10))
        .toList();
  }

  /**
   * A commit makes the names before it durable, but only in its own directory. This does so for the
   * segment before, whose last writer may have died between publishing and syncing.
   */
  void sealSegmentBefore(long version) {
    if (version > 0 && version == segmentOf(version)) {
      store.createIfAbsent(name(version - SEGMENT_VERSIONS) + "/full", EMPTY);
    }
  }

  /** Deletes what lies below a version that has a checkpoint, except the kept checkpoints. */
  void truncate(long floor, Set<Long> kept) {
    Outline before = outline();
    if (floor > before.floor()) {
      store.createIfAbsent(name(floor) + FLOOR, EMPTY);
    }
    before.segments().stream()
        .filter(first -> first < floor)
        .forEach(first -> truncateSegment(first, floor, kept));
    before.floors().stream()
        .filter(old -> old < floor)
        .forEach(old -> store.delete(name(old) + FLOOR));
  }

  private void truncateSegment(long first, long floor, Set<Long> kept) {
    Segment segment = segment(first);
    // Oldest first: a client whose own commit still exists then knows that no later one is gone.
    segment.commits().stream()
        .filter(version -> version < floor)
        .forEach(version -> store.delete(path(version, COMMIT)));
    if (first < segmentOf(floor)
        && kept.stream().noneMatch(version -> segmentOf(version) == first)) {
      store.delete(name(first));
    } else {
      segment.checkpoints().stream()
          .filter(version -> version < floor && !kept.contains(version))
          .forEach(version -> store.delete(path(version, CHECKPOINT)));
    }
  }
}
