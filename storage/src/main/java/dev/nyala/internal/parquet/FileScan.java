package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The live rows of a file that meet a condition, in position order. Pages that statistics rule out
 * are not read, nor are those of the other columns where no row is left. Not thread-safe.
 */
public final class FileScan implements BatchReader {
  private static final int MAX_ROWS = PageSizes.MAX_ROWS;

  /** Shorter runs of rows are quicker to copy row by row. */
  private static final int MIN_AVERAGE_RUN = 32;

  private final ReadSession session;
  private final ColumnCursor[] cursors;
  private final RowFilter filter;
  private final RoaringBitmap dead;
  private final LivePositions live;
  private final int rows;
  private final Batch batch;
  private final int[] positions;
  private final int[] window;
  private final int[] scratch;
  private final int[] runStarts = new int[MAX_ROWS / MIN_AVERAGE_RUN + 1];
  private final Wanted wanted = this::mayMatch;
  private int position;

  FileScan(ReadSession session, List<Column> columns, Condition condition, RoaringBitmap dead) {
    this.session = session;
    session.expectScan();
    this.cursors = session.cursors(columns);
    this.filter = RowFilter.of(condition, session);
    this.dead = dead;
    this.rows = session.index().tail().rows();
    this.live = new LivePositions(dead, rows);
    int capacity = Math.min(MAX_ROWS, rows);
    this.batch = Batch.of(columns, 0);
    this.positions = new int[capacity];
    this.window = new int[capacity];
    this.scratch = new int[capacity];
  }

  @Override
  public @Nullable Batch next() {
    batch.clear();
    while (position < rows && batch.size() < MAX_ROWS / 2 && batch.byteSize() < ENOUGH_BYTES) {
      scanWindow();
    }
    return batch.size() == 0 ? null : batch;
  }

  /** The position of each row of the current batch. The array may be longer than the batch. */
  public int[] positions() {
    return positions;
  }

  /** The stored size of the pages decoded so far. */
  public long bytesRead() {
    return session.bytesRead();
  }

  /** The pages decoded so far, dictionaries included. */
  int pagesRead() {
    return session.pagesRead();
  }

  private void scanWindow() {
    int start = position;
    int end = Math.min(rows, filter.windowEnd(start));
    Verdict verdict = filter.judge(start);
    if (verdict == Verdict.NONE) {
      position = end;
      return;
    }
    end = Math.min(end, start + MAX_ROWS - batch.size());
    for (ColumnCursor cursor : cursors) {
      end = Math.min(end, cursor.pageEnd(start));
    }
    position = end;
    int count = live.select(start, end, window);
    if (count > 0 && verdict == Verdict.SOME) {
      count = filter.retain(window, count, wanted);
    }
    if (count > 0) {
      append(count);
    }
  }

  private void append(int count) {
    int runs = cursors.length == 0 ? 0 : findRuns(count);
    for (int i = 0; i < cursors.length; i++) {
      Page page = cursors[i].page(window[0], wanted);
      if (runs == 0) {
        page.appendRows(window, 0, count, scratch, batch.vector(i));
      }
      for (int run = 0; run < runs; run++) {
        page.appendRange(
            window[runStarts[run]], window[runStarts[run + 1] - 1] + 1, batch.vector(i));
      }
    }
    System.arraycopy(window, 0, positions, batch.size(), count);
    batch.setSize(batch.size() + count);
  }

  /** Splits the window into runs of consecutive positions and counts them; 0 if they are short. */
  private int findRuns(int count) {
    if (window[count - 1] - window[0] == count - 1) {
      runStarts[1] = count;
      return 1;
    }
    int runs = 1;
    for (int i = 1; i < count; i++) {
      if (window[i] != window[i - 1] + 1) {
        if (runs >= count / MIN_AVERAGE_RUN) {
          return 0;
        }
        runStarts[runs++] = i;
      }
    }
    runStarts[runs] = count;
    return runs;
  }

  private boolean mayMatch(int from, int to) {
    return filter.judge(from) != Verdict.NONE && !dead.contains((long) from, (long) to);
  }

  /** Ends the scan. The file stays open. */
  @Override
  public void close() {
    position = rows;
  }
}
