package dev.nyala.internal.parquet;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;

/** Finds keys in a file, reading one page of each key column for a key. Not thread-safe. */
public final class KeyFinder {
  /** Encoding a whole page is quicker than searching it if one row in this many is wanted. */
  private static final int DENSE_SHARE = 12;

  private final ReadSession session;
  private final KeyIndex index;
  private final KeyCodec codec;
  private final ColumnCursor[] cursors;
  private final Page[] pages;
  private final Batch keyRows;
  private final BytesVector encoded = new BytesVector(0);

  KeyFinder(ReadSession session, List<Column> keyColumns) {
    this.session = session;
    this.index = session.index().tail().keyIndex();
    if (!index.keyIds().equals(keyColumns.stream().map(Column::id).toList())) {
      throw new IllegalArgumentException(
          "The file's key is columns " + index.keyIds() + ", not " + keyColumns);
    }
    this.codec = new KeyCodec(keyColumns);
    this.cursors = session.cursors(keyColumns);
    this.pages = new Page[cursors.length];
    this.keyRows = Batch.of(keyColumns, 1);
  }

  /** Sets {@code found[i]} to the position of encoded key i, or -1, for some ascending keys. */
  public void find(BytesVector keys, int from, int to, int[] found) {
    session.expectRows(to - from);
    Arrays.fill(found, from, to, -1);
    int page = 0;
    for (int next = from; next < to; ) {
      int holder = index.pageOf(keys, next, page);
      int end = next + 1;
      if (holder >= 0) {
        page = holder;
        while (end < to && index.reaches(page, keys, end)) {
          end++;
        }
        findInPage(page, keys, next, end, found);
      }
      next = end;
    }
  }

  /** The pages decoded so far; not those found in the cache. */
  public int pagesRead() {
    return session.pagesRead();
  }

  private void findInPage(int page, BytesVector keys, int from, int to, int[] found) {
    int first = ((StoredCursor) cursors[0]).pageStart(page);
    for (int column = 0; column < pages.length; column++) {
      pages[column] = cursors[column].page(first, Wanted.NOTHING);
    }
    int rows = pages[0].endRow() - first;
    if ((to - from) * DENSE_SHARE < rows) {
      search(first, rows, keys, from, to, found);
    } else {
      merge(first, rows, keys, from, to, found);
    }
  }

  private void merge(int first, int rows, BytesVector keys, int from, int to, int[] found) {
    for (int column = 0; column < pages.length; column++) {
      pages[column].appendRange(first, first + rows, keyRows.vector(column));
    }
    encodeKeyRows(rows);
    for (int key = from, row = 0; key < to && row < rows; ) {
      int order = encoded.compare(row, keys, key);
      if (order < 0) {
        row++;
      } else {
        found[key++] = order == 0 ? first + row : -1;
      }
    }
  }

  /** Binary searches for all keys in step, so that each step encodes its rows in one batch. */
  private void search(int first, int rows, BytesVector keys, int from, int to, int[] found) {
    int count = to - from;
    int[] tried = new int[count];
    int[] scratch = new int[count];
    // For each key, the last row known not to be above it.
    int[] floors = new int[count];
    Arrays.fill(floors, first - 1);
    for (int step = Integer.highestOneBit(rows); step > 0; step >>= 1) {
      for (int i = 0; i < count; i++) {
        tried[i] = Math.min(floors[i] + step, first + rows - 1);
      }
      for (int column = 0; column < pages.length; column++) {
        pages[column].appendRows(tried, 0, count, scratch, keyRows.vector(column));
      }
      encodeKeyRows(count);
      for (int i = 0; i < count; i++) {
        int order = encoded.compare(i, keys, from + i);
        floors[i] = order <= 0 ? tried[i] : floors[i];
        if (order == 0) {
          found[from + i] = tried[i];
        }
      }
    }
  }

  private void encodeKeyRows(int count) {
    keyRows.setSize(count);
    encoded.clear();
    codec.encode(keyRows, encoded);
    keyRows.clear();
  }
}
