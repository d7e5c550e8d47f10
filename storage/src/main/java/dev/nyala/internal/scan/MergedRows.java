package dev.nyala.internal.scan;

import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of several sources as one stream in key order. */
public final class MergedRows implements BatchReader {
  private static final int MAX_ROWS = 4096;

  private final KeyMerge merge;
  private final int[] wanted;
  private final Batch merged;
  private final Batch none;
  private final List<Batch> current;
  private final int[] sourceOf = new int[MAX_ROWS];
  private final int[] rowOf = new int[MAX_ROWS];

  /** The columns need not include the key. */
  public MergedRows(
      List<? extends SortedRows> sources, List<Column> columns, List<Column> keyColumns) {
    this.merge = new KeyMerge(sources, Columns.union(columns, keyColumns), keyColumns);
    this.wanted = IntStream.range(0, columns.size()).toArray();
    this.merged = Batch.of(columns, 0);
    this.none = Batch.of(columns, 0);
    this.current = new ArrayList<>(Collections.nCopies(sources.size(), none));
  }

  /** The live rows of some row sets of one tablet. The columns may include the row version. */
  public static MergedRows live(
      TableFiles files, List<RowSet> rowSets, List<Column> columns, Schema schema) {
    return new MergedRows(
        rowSets.stream().map(rowSet -> FileRows.live(files, rowSet)).toList(),
        columns,
        schema.keyColumns());
  }

  @Override
  public @Nullable Batch next() {
    KeyMerge.Cursor cursor = merge.next();
    if (cursor == null) {
      return null;
    }
    if (cursor.row() == 0 && merge.skipBatchIfAlone()) {
      return cursor.batch().select(wanted);
    }
    Collections.fill(current, none);
    int count = 0;
    while (cursor != null) {
      current.set(cursor.source(), cursor.batch());
      sourceOf[count] = cursor.source();
      rowOf[count++] = cursor.row();
      cursor = count == MAX_ROWS || cursor.isAtEndOfBatch() ? null : merge.next();
    }
    merged.clear();
    merged.appendMixed(current, sourceOf, rowOf, 0, count);
    return merged;
  }

  @Override
  public void close() {
    merge.close();
  }
}
