package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Column;
import java.util.List;

/** Reads rows by position, from just the pages that hold them. Not thread-safe. */
public final class RowReader {
  private final ReadSession session;
  private final ColumnCursor[] cursors;
  private int[] scratch = new int[0];

  RowReader(ReadSession session, List<Column> columns) {
    this.session = session;
    this.cursors = session.cursors(columns);
  }

  /** Appends the rows at {@code positions[from]} up to {@code positions[to]}, which ascend. */
  public void readRows(int[] positions, int from, int to, Batch into) {
    session.expectRows(to - from);
    if (scratch.length < to - from) {
      scratch = new int[to - from];
    }
    Wanted wanted =
        (start, end) -> {
          int next = firstFrom(positions, from, to, start);
          return next < to && positions[next] < end;
        };
    for (int column = 0; column < cursors.length; column++) {
      for (int next = from; next < to; ) {
        Page page = cursors[column].page(positions[next], wanted);
        int end = firstFrom(positions, next, to, page.endRow());
        page.appendRows(positions, next, end, scratch, into.vector(column));
        next = end;
      }
    }
    into.setSize(into.size() + to - from);
  }

  /** The pages decoded so far, dictionaries included; not those found in the cache. */
  int pagesRead() {
    return session.pagesRead();
  }

  /** The index of the first position that is not below a bound. Positions may repeat. */
  private static int firstFrom(int[] positions, int from, int to, int bound) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (positions[middle] < bound) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
