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
  private static final int DENSE_SHARE = 32;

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
    Arrays.setAll(pages, column -> cursors[column].page(first, Wanted.NOTHING));
    int end = pages[0].endRow();
    if ((to - from) * DENSE_SHARE < end - first) {
      search(first, end, keys, from, to, found);
      return;
    }
    encode(first, end);
    for (int key = from, row = 0; key < to && row < encoded.size(); ) {
      int order = encoded.compare(row, keys, key);
      if (order < 0) {
        row++;
      } else {
        found[key++] = order == 0 ? first + row : -1;
      }
    }
  }

  /** Finds the middle key, which then splits the rows between the keys on either side of it. */
  private void search(int first, int end, BytesVector keys, int from, int to, int[] found) {
    if (from == to) {
      return;
    }
    int key = (from + to) >>> 1;
    int low = first;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      encode(middle, middle + 1);
      int order = encoded.compare(0, keys, key);
      if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
        found[key] = order == 0 ? middle : found[key];
      }
    }
    search(first, Math.min(end, low + 1), keys, from, key, found);
    search(low, end, keys, key + 1, to, found);
  }

  private void encode(int from, int to) {
    keyRows.clear();
    for (int column = 0; column < pages.length; column++) {
      pages[column].appendRange(from, to, keyRows.vector(column));
    }
    keyRows.setSize(to - from);
    encoded.clear();
    codec.encode(keyRows, encoded);
  }
}
