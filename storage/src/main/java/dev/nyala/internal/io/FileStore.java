package dev.nyala.internal.io;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A directory on some file system, with the few operations that a store needs. Paths are relative
 * to it and use '/'. Thread-safe, and serialisable so that tasks can carry it. Failures are {@link
 * dev.nyala.error.NyalaException}s that name the file; reading writes nothing.
 */
public interface FileStore extends Serializable {
  /** A directory entry. */
  record Entry(String name, boolean isDirectory, long bytes) {}

  /** The store of a directory below this one, which need not exist. */
  FileStore child(String directory);

  /** The full location of a path, without credentials: for messages, and as a cache key. */
  String describe(String path);

  /**
   * Opens a file whose length is known, which saves object stores a request.
   *
   * @throws dev.nyala.error.DamagedFileException now or on reading, if it is missing or shorter
   */
  Input open(String path, long length);

  /** The whole of a small file, or empty if there is none. */
  Optional<byte[]> read(String path);

  boolean exists(String path);

  /** The entries of a directory in name order; none if it is missing. */
  List<Entry> list(String directory);

  /** Only the names of those entries, which a local disk gives without a call for each. */
  default List<String> names(String directory) {
    return list(directory).stream().map(Entry::name).toList();
  }

  /** Starts a file whose name nobody else uses, creating its directories. */
  Output create(String path, Placement placement);

  /**
   * Atomically and durably creates a file with this content, unless the name is taken. If this
   * throws, the file may or may not have been created.
   *
   * @return false if the name was taken, in which case that file is now durable too
   * @throws NotWrittenException if it certainly was not created
   */
  boolean createIfAbsent(String path, byte[] content);

  /**
   * Replaces a small file, not necessarily durably. Readers see the old content, the new or none.
   */
  void overwrite(String path, byte[] content);

  /** Deletes a file, or a directory with all that it holds. A missing one is no error. */
  void delete(String path);

  /** Whether it is on a file system of this machine, where a request takes microseconds. */
  default boolean isLocal() {
    return false;
  }

  /** The hosts that hold most of a file's bytes, best first; none where that has no meaning. */
  List<String> hosts(String path);
}
