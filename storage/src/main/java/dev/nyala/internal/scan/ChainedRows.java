package dev.nyala.internal.scan;

import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of several sources, one source after another. */
public final class ChainedRows implements BatchReader {
  private final Deque<SortedRows> remaining;
  private final List<Column> columns;
  private SortedRows.@Nullable Scan scan;

  public ChainedRows(List<? extends SortedRows> sources, List<Column> columns) {
    this.remaining = new ArrayDeque<>(sources);
    this.columns = columns;
  }

  /** The live rows of some row sets. The columns may include the row version. */
  public static ChainedRows live(TableFiles files, List<RowSet> rowSets, List<Column> columns) {
    return new ChainedRows(
        rowSets.stream().map(rowSet -> FileRows.live(files, rowSet)).toList(), columns);
  }

  @Override
  public @Nullable Batch next() {
    while (!remaining.isEmpty()) {
      if (scan == null) {
        scan = remaining.getFirst().scan(columns);
      }
      Batch batch = scan.next();
      if (batch != null) {
        return batch;
      }
      scan = null;
      remaining.removeFirst().close();
    }
    return null;
  }

  @Override
  public void close() {
    remaining.forEach(SortedRows::close);
    remaining.clear();
  }
}
