package dev.nyala.internal.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.internal.scan.RowFinder.Found;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads single rows of one table by key, and remembers the popular ones. Thread-safe. */
public final class KeyLookup {
  private record Key(String tableId, Bytes key) {}

  /** Popular rows lie on every page, so a cache of pages cannot hold them. */
  private static final Cache<Key, Found> RECENT =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
          .<Key, Found>weigher(
              (key, found) -> (int) Math.min(1 << 30, 256 + key.key().length() + found.bytes()))
          .build();

  /** A smaller row comes from its local copy as soon as from the heap. */
  private static final int LARGE_ROW_BYTES = 2048;

  private final StoredTable table;
  private final Supplier<LocalCopies> copies;

  /** Making a finder takes longer than using it. */
  private final Queue<RowFinder> idle = new ConcurrentLinkedQueue<>();

  public KeyLookup(StoredTable table) {
    this(table, LocalCopies::current);
  }

  KeyLookup(StoredTable table, Supplier<LocalCopies> copies) {
    this.table = table;
    this.copies = copies;
  }

  /** The values of a row. The function gives its key in the form of the key columns. */
  public Optional<List<@Nullable Object>> find(
      Snapshot snapshot, Function<List<Column>, List<Object>> keyOf) {
    RowFinder finder = idle.poll();
    if (finder == null || !finder.shape().equals(snapshot.shape())) {
      finder = new RowFinder(table, snapshot.shape());
    }
    Key key = new Key(table.id(), finder.aimAt(keyOf.apply(finder.keyColumns())));
    Found found = RECENT.getIfPresent(key);
    if (found == null || !isCurrent(found, snapshot)) {
      found = finder.find(snapshot, copies.get());
      if (found != null && (!found.isCopied() || found.bytes() > LARGE_ROW_BYTES)) {
        RECENT.put(key, found);
      }
    }
    idle.add(finder);
    return found == null ? Optional.empty() : Optional.of(found.values());
  }

  private boolean isCurrent(Found found, Snapshot snapshot) {
    for (RowSet rowSet : snapshot.tablet(found.tablet()).rowSets()) {
      if (rowSet.file().equals(found.file())) {
        return found.schema().equals(snapshot.schema())
            && !table.files().dead(rowSet).contains(found.position());
      }
    }
    return false;
  }
}
