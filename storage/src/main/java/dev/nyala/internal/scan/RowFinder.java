package dev.nyala.internal.scan;

import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.parquet.encoding.ByteSink;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds one row after another by its key, in snapshots of one shape. Not thread-safe. */
final class RowFinder {
  /** Files never change, so this holds for as long as the row is live where it was found. */
  record Found(
      Schema schema,
      TabletId tablet,
      String file,
      int position,
      List<@Nullable Object> values,
      long bytes,
      boolean isCopied) {}

  private final String tableId;
  private final TableFiles files;
  private final TableShape shape;
  private final List<Column> keyColumns;
  private final KeyCodec codec;
  private final Router router;
  private final Batch keyRow;
  private final BytesVector encoded = new BytesVector(1);
  private final Batch row;
  private final ByteSink scratch = new ByteSink();

  RowFinder(StoredTable table, TableShape shape) {
    this.tableId = table.id();
    this.files = table.files();
    this.shape = shape;
    this.keyColumns = shape.schema().keyColumns();
    this.codec = new KeyCodec(keyColumns);
    this.router = new Router(shape);
    this.keyRow = Batch.of(keyColumns, 1);
    this.row = Batch.of(shape.schema().columns(), 1);
  }

  TableShape shape() {
    return shape;
  }

  List<Column> keyColumns() {
    return keyColumns;
  }

  /** Takes the key to find next, in the key columns' own form, and returns its encoding. */
  Bytes aimAt(List<Object> key) {
    keyRow.clear();
    for (int i = 0; i < key.size(); i++) {
      Values.append(keyRow.vector(i), keyColumns.get(i).type(), key.get(i));
    }
    keyRow.setSize(1);
    encoded.clear();
    codec.encode(keyRow, encoded);
    return encoded.get(0);
  }

  /** Asks the local copies first, and then the row sets that those could not speak for. */
  @Nullable Found find(Snapshot snapshot, LocalCopies copies) {
    int slot = router.route(keyRow)[0];
    if (slot == Router.UNCOVERED) {
      return null;
    }
    Tablet tablet =
        snapshot.tablet(shape.layout().tabletOf(router.slots().get(slot)).orElseThrow());
    Bytes key = encoded.get(0);
    List<RowSet> notCopied = new ArrayList<>();
    for (RowSet rowSet : tablet.rowSets()) {
      if (rowSet.overlaps(key, key)) {
        RowSetCopy copy = copies.of(tableId, rowSet, shape.schema());
        row.clear();
        int position = copy == null ? RowSetCopy.NOT_COPIED : copy.find(key, row, scratch);
        if (position == RowSetCopy.NOT_COPIED) {
          notCopied.add(rowSet);
        } else if (position != RowSetCopy.ABSENT && !files.dead(rowSet).contains(position)) {
          return found(tablet, rowSet, position, true);
        }
      }
    }
    return notCopied.isEmpty() ? null : findInPages(tablet, notCopied, copies);
  }

  private @Nullable Found findInPages(Tablet tablet, List<RowSet> rowSets, LocalCopies copies) {
    RowSet rowSet;
    int position;
    try (LiveKeys live = new LiveKeys(files, rowSets, keyColumns)) {
      live.find(encoded);
      if (live.rowSet(0) == LiveKeys.NOWHERE) {
        return null;
      }
      rowSet = rowSets.get(live.rowSet(0));
      position = live.position(0);
    }
    row.clear();
    try (FileRows rows = FileRows.live(files, rowSet)) {
      rows.lookup(shape.schema().columns()).readRows(new int[] {position}, 0, 1, row);
    }
    RowSetCopy copy = copies.of(tableId, rowSet, shape.schema());
    if (copy != null) {
      copy.countRead(files, rowSet, position);
    }
    return found(tablet, rowSet, position, false);
  }

  private Found found(Tablet tablet, RowSet rowSet, int position, boolean isCopied) {
    List<Column> columns = shape.schema().columns();
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Values.get(row.vector(i), columns.get(i).type(), 0);
    }
    return new Found(
        shape.schema(),
        tablet.id(),
        rowSet.file(),
        position,
        Collections.unmodifiableList(Arrays.asList(values)),
        row.byteSize() + 40L * values.length,
        isCopied);
  }
}
