package dev.nyala.internal.scan;

import dev.nyala.internal.io.Allowance;
import dev.nyala.internal.io.UnnamedFile;
import dev.nyala.internal.table.RowSet;
import dev.nyala.schema.Schema;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The local file that all {@link RowSetCopy copies} share, and their limits. Nothing is evicted:
 * once it is full, nothing more is copied until it ends and the next begins. So a table that is far
 * too large for it cannot keep the disk busy, and deleted rows do not stay for long. Thread-safe.
 */
final class LocalCopies {
  private static final Allowance DISK = new Allowance("nyala.lookup.cache.mb", 2L << 30);
  private static final Duration LIFETIME = Duration.ofMinutes(15);
  private static final long HEAP_SHARE = Runtime.getRuntime().maxMemory() / 16;

  /** The pages of a smaller row set are quick to decode, and it is soon compacted. */
  private static final int MIN_ROWS = 1024;

  private static volatile @Nullable LocalCopies current;

  private record Key(String tableId, String file) {}

  private final Path directory;
  private final Map<Key, RowSetCopy> copies = new ConcurrentHashMap<>();
  private final AtomicLong memory = new AtomicLong();
  private volatile long maxBytes;
  private volatile boolean ended;
  private @Nullable UnnamedFile file;

  LocalCopies(Path directory, long maxBytes) {
    this.directory = directory;
    this.maxBytes = maxBytes;
  }

  /** This JVM's copies. */
  static LocalCopies current() {
    LocalCopies known = current;
    return known == null || known.ended ? begin() : known;
  }

  private static synchronized LocalCopies begin() {
    LocalCopies known = current;
    if (known == null || known.ended) {
      known = new LocalCopies(Path.of(System.getProperty("java.io.tmpdir")), DISK.bytes());
      CompletableFuture.delayedExecutor(LIFETIME.toSeconds(), TimeUnit.SECONDS, Runnable::run)
          .execute(known::end);
      current = known;
    }
    return known;
  }

  /** The copy, perhaps still empty, of a row set in these columns; null if it gets none. */
  @Nullable RowSetCopy of(String tableId, RowSet rowSet, Schema schema) {
    if (rowSet.rows() < MIN_ROWS || maxBytes == 0) {
      return null;
    }
    Key key = new Key(tableId, rowSet.file());
    RowSetCopy copy = copies.get(key);
    if (copy != null && copy.schema().equals(schema)) {
      return copy;
    }
    if (memory.get() >= HEAP_SHARE) {
      return null;
    }
    copy = new RowSetCopy(this, rowSet, schema);
    copies.put(key, copy);
    return copy;
  }

  /** The file to add to, or null if the limits are reached. */
  synchronized @Nullable UnnamedFile room() throws IOException {
    if (maxBytes == 0 || memory.get() >= HEAP_SHARE) {
      return null;
    }
    if (file == null) {
      FileStore disk = Files.getFileStore(directory);
      // Files in tmpfs count against a container's memory.
      long spare = disk.type().equals("tmpfs") ? 2 * HEAP_SHARE : Long.MAX_VALUE;
      maxBytes = Math.min(maxBytes, Math.min(spare, disk.getUsableSpace() / 4));
      file = new UnnamedFile(directory);
    }
    return file.size() < maxBytes ? file : null;
  }

  void countMemory(long bytes) {
    memory.addAndGet(bytes);
  }

  /** Gives up all copies. After an interrupt new ones begin at once, else when these would end. */
  synchronized void fail(IOException cause) {
    if (cause instanceof ClosedChannelException) {
      end();
    } else if (maxBytes > 0) {
      LoggerFactory.getLogger(LocalCopies.class)
          .warn(
              "Reads by key are slower, because their cache in {} failed: {}. Point java.io.tmpdir"
                  + " at a local disk with room, or set {}=0.",
              directory,
              cause,
              DISK.property());
      release();
    }
  }

  synchronized void end() {
    ended = true;
    release();
  }

  private void release() {
    maxBytes = 0;
    copies.clear();
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LocalCopies.class).debug("Could not close the lookup cache", e);
    }
  }
}
