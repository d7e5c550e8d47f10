package dev.nyala.internal.scan;

import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins by key the rows that are live only before with those live only after. The join reads keys
 * and row versions alone, so rows that compaction merely moved are never decoded.
 */
final class ChangeReader implements BatchReader {
  private final int sourcesBefore;
  private final KeyMerge merge;
  private final List<FileRows> fetched;
  private final RowFetcher fetcher;
  private final int versionPlace;
  private final BytesVector key = new BytesVector(1);
  private final int[] sourceOf = new int[RowFetcher.MAX_ROWS];
  private final int[] rowOf = new int[RowFetcher.MAX_ROWS];
  private final Batch rows;
  private final LongVector types = new LongVector(0);
  private KeyMerge.@Nullable Cursor cursor;
  private boolean started;

  ChangeReader(ChangeScan scan) {
    List<Column> keyColumns = scan.schemaAfter().keyColumns();
    this.sourcesBefore = scan.before().size();
    this.versionPlace = keyColumns.size();
    this.merge =
        new KeyMerge(
            scan.sources(), Columns.union(keyColumns, List.of(HiddenColumns.VERSION)), keyColumns);
    this.fetched = scan.sources();
    this.fetcher = new RowFetcher(fetched, scan.columns());
    this.rows = Batch.of(scan.columns(), 0);
  }

  @Override
  public @Nullable Batch next() {
    if (!started) {
      started = true;
      cursor = merge.next();
    }
    types.clear();
    while (cursor != null && !fetcher.isFull()) {
      cursor = joinKey(cursor);
    }
    if (types.size() == 0) {
      return null;
    }
    rows.clear();
    rows.appendMixed(fetcher.fetch(), sourceOf, rowOf, 0, types.size());
    if (cursor != null) {
      fetcher.releaseBelow(cursor.keys(), cursor.row());
    }
    Vector[] vectors = new Vector[rows.width() + 1];
    Arrays.setAll(vectors, i -> i < rows.width() ? rows.vector(i) : types);
    return new Batch(vectors, rows.size());
  }

  /** Consumes the one or two rows of the cursor's key, and returns the cursor after them. */
  private KeyMerge.@Nullable Cursor joinKey(KeyMerge.Cursor first) {
    int source = first.source();
    int position = first.position();
    if (source >= sourcesBefore) {
      emit(ChangeType.INSERT, source, position);
      return merge.next();
    }
    long version = version(first);
    key.clear();
    key.append(first.keys(), first.row());
    KeyMerge.Cursor second = merge.next();
    if (second == null || key.compare(0, second.keys(), second.row()) != 0) {
      emit(ChangeType.DELETE, source, position);
      return second;
    }
    if (version(second) != version) {
      emit(ChangeType.UPDATE, second.source(), second.position());
    }
    return merge.next();
  }

  private long version(KeyMerge.Cursor at) {
    return ((LongVector) at.batch().vector(versionPlace)).get(at.row());
  }

  private void emit(ChangeType type, int source, int position) {
    sourceOf[types.size()] = source;
    rowOf[types.size()] = fetcher.want(source, position);
    types.add(type.ordinal());
  }

  @Override
  public void close() {
    merge.close();
    fetched.forEach(FileRows::close);
  }
}
