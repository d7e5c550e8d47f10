package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.RowAction;
import dev.nyala.backup.load.Rows;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.FileRows;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deletes for the keys that a range once held, and that the ranges which took its place do not hold
 * in the end. A chain has no such deletes, because it stores a new range in full.
 *
 * @param retired files of one tablet of the range
 * @param successors the files of the last backup's tablets for those keys, each tablet's newest
 *     first
 * @param covered the parts of the range that every later backup has a range for. The rest was
 *     dropped, which as in Kudu deletes nothing from a table that the chain is loaded into.
 * @param columns what the batches hold, before the action
 */
record LeftBehind(
    List<StoredPart> retired,
    List<StoredPart> successors,
    Layout covered,
    List<Column> keyColumns,
    List<Column> rangeColumns,
    List<Column> columns)
    implements Rows {

  /** For every split, merge and rehash along the chain. They go before its other rows. */
  static List<Rows> in(Chain chain, List<Column> columns) {
    List<Layout> layouts =
        chain.manifests().stream().map(manifest -> manifest.shape().layout()).toList();
    List<Rows> deletes = new ArrayList<>();
    for (int next = 1; next < layouts.size(); next++) {
      Map<Long, Layout> replaced = new HashMap<>();
      for (Layout.Entry entry : layouts.get(next - 1).entries()) {
        if (layouts.get(next).find(entry.id()).isEmpty()) {
          replaced.put(entry.id(), covered(entry.range(), layouts.subList(next, layouts.size())));
        }
      }
      replaced.values().removeIf(covered -> covered.entries().isEmpty());
      if (!replaced.isEmpty()) {
        deletes.addAll(at(chain, next, replaced, columns));
      }
    }
    return deletes;
  }

  private static Layout covered(Range range, List<Layout> later) {
    Layout covered = Layout.EMPTY.with(range);
    for (Layout layout : later) {
      Layout common = Layout.EMPTY;
      for (Layout.Entry piece : covered.entries()) {
        Range mine = piece.range();
        for (Layout.Entry other : layout.overlapping(mine.lower(), mine.upper())) {
          common = common.with(intersection(mine, other.range()));
        }
      }
      covered = common;
    }
    return covered;
  }

  private static Range intersection(Range one, Range other) {
    Bytes lower = one.lower().compareTo(other.lower()) > 0 ? one.lower() : other.lower();
    boolean endsFirst = !one.upper().isEmpty() && other.endsAfter(one.upper());
    return new Range(lower, endsFirst ? one.upper() : other.upper(), List.of());
  }

  private static List<Rows> at(
      Chain chain, int next, Map<Long, Layout> replaced, List<Column> columns) {
    Layout before = chain.points().get(next - 1).manifest().shape().layout();
    Layout after = chain.last().manifest().shape().layout();
    TableDefinition definition = chain.last().manifest().shape().definition();
    List<Column> keyColumns = definition.schema().keyColumns();
    List<TabletHistory> newer = TabletHistory.of(chain, 0);
    List<Rows> deletes = new ArrayList<>();
    for (TabletHistory old : TabletHistory.of(chain.before(next), 0)) {
      Layout covered = replaced.get(old.id().rangeId());
      if (covered != null) {
        List<StoredPart> successors =
            newer.stream()
                .filter(tablet -> mayShareKeys(before.slotOf(old.id()), after.slotOf(tablet.id())))
                .flatMap(tablet -> tablet.parts().stream())
                .toList();
        for (List<StoredPart> group : NewestRows.groups(old.parts(), keyColumns)) {
          deletes.add(
              new LeftBehind(
                  group, successors, covered, keyColumns, definition.rangeColumns(), columns));
        }
      }
    }
    return deletes;
  }

  private static boolean mayShareKeys(Slot one, Slot other) {
    return one.range().overlaps(other.range())
        && (one.bucket() == other.bucket() || !one.range().hash().equals(other.range().hash()));
  }

  /** Merges keys alone, as if the retired files held only deletes and the successors followed. */
  @Override
  public BatchReader open() {
    int action = RowAction.column(keyColumns).id();
    UnaryOperator<Column> asDeletes =
        column -> column.id() == action ? HiddenColumns.constant(column, RowAction.DELETE) : column;
    List<FileRows> newestFirst =
        Stream.concat(
                successors.stream().map(StoredPart::rows),
                retired.stream().map(part -> part.rows().reading(asDeletes)))
            .toList();
    return new Rows.Mapped(new NewestRows(newestFirst, keyColumns, keyColumns), this::deletes);
  }

  private Batch deletes(Batch keys) {
    LongVector actions = (LongVector) keys.vector(keyColumns.size());
    BytesVector rangeKeys = new BytesVector(keys.size());
    new KeyCodec(rangeColumns)
        .encode(keys.select(Columns.places(rangeColumns, keyColumns)), rangeKeys);
    int[] rows =
        IntStream.range(0, keys.size())
            .filter(row -> actions.get(row) == RowAction.DELETE)
            .filter(row -> covered.covering(rangeKeys.get(row)).isPresent())
            .toArray();
    List<Column> read = RowAction.appendedTo(keyColumns);
    Batch gone = Batch.of(read, rows.length);
    gone.appendRows(keys, rows, 0, rows.length);
    int[] places = Columns.places(RowAction.appendedTo(columns), read);
    Vector[] vectors = new Vector[places.length];
    Arrays.setAll(
        vectors, i -> places[i] >= 0 ? gone.vector(places[i]) : nulls(columns.get(i), rows.length));
    return new Batch(vectors, rows.length);
  }

  private static Vector nulls(Column column, int rows) {
    Vector nulls = Vector.of(column.type(), rows);
    for (int row = 0; row < rows; row++) {
      Values.append(nulls, column.type(), null);
    }
    return nulls;
  }
}
