package dev.nyala.internal.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.partition.Router;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads single rows by key, from key pages and the pages that hold them. */
public final class KeyLookup {
  private record Key(String tableId, Bytes key) {}

  /** Files never change, so this holds for as long as the row is live where it was found. */
  private record Found(
      Schema schema,
      TabletId tablet,
      String file,
      int position,
      List<@Nullable Object> values,
      int bytes) {}

  /** Popular rows lie on every page, so a cache of pages cannot hold them. */
  private static final Cache<Key, Found> RECENT =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
          .<Key, Found>weigher((key, found) -> 256 + key.key().length() + found.bytes())
          .build();

  private KeyLookup() {}

  /** The values of the row with that key, whose own values are in the key columns' form. */
  public static Optional<List<@Nullable Object>> find(
      StoredTable table, Snapshot snapshot, List<Object> key) {
    Key encoded = new Key(table.id(), new KeyCodec(snapshot.schema().keyColumns()).encode(key));
    Found found = RECENT.getIfPresent(encoded);
    if (found == null || !isCurrent(found, table.files(), snapshot)) {
      found = read(table.files(), snapshot, key, encoded.key());
      if (found == null) {
        return Optional.empty();
      }
      RECENT.put(encoded, found);
    }
    return Optional.of(found.values());
  }

  private static boolean isCurrent(Found found, TableFiles files, Snapshot snapshot) {
    for (RowSet rowSet : snapshot.tablet(found.tablet()).rowSets()) {
      if (rowSet.file().equals(found.file())) {
        return found.schema().equals(snapshot.schema())
            && !files.dead(rowSet).contains(found.position());
      }
    }
    return false;
  }

  private static @Nullable Found read(
      TableFiles files, Snapshot snapshot, List<Object> key, Bytes encoded) {
    Schema schema = snapshot.schema();
    List<Column> keyColumns = schema.keyColumns();
    Batch keys = Batch.of(keyColumns, 1);
    for (int i = 0; i < key.size(); i++) {
      Values.append(keys.vector(i), keyColumns.get(i).type(), key.get(i));
    }
    keys.setSize(1);
    Router router = new Router(snapshot.shape());
    if (router.route(keys)[0] == Router.UNCOVERED) {
      return null;
    }
    Tablet tablet =
        snapshot.tablet(snapshot.layout().tabletOf(router.slots().get(0)).orElseThrow());
    BytesVector wanted = new BytesVector(1);
    wanted.add(encoded.toArray());
    try (LiveKeys live = new LiveKeys(files, tablet.rowSets(), keyColumns)) {
      live.find(wanted);
      if (live.rowSet(0) == LiveKeys.NOWHERE) {
        return null;
      }
      RowSet rowSet = tablet.rowSets().get(live.rowSet(0));
      List<Column> columns = schema.columns();
      Batch row = Batch.of(columns, 1);
      try (FileRows rows = FileRows.live(files, rowSet)) {
        rows.lookup(columns).readRows(new int[] {live.position(0)}, 0, 1, row);
      }
      List<@Nullable Object> values =
          IntStream.range(0, columns.size())
              .mapToObj(i -> Values.get(row.vector(i), columns.get(i).type(), 0))
              .toList();
      return new Found(
          schema,
          tablet.id(),
          rowSet.file(),
          live.position(0),
          values,
          (int) Math.min(1 << 30, row.byteSize() + 40L * columns.size()));
    }
  }
}
