package dev.nyala.backup.restore;

import dev.nyala.backup.format.RowAction;
import dev.nyala.internal.scan.KeyMerge;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last word of several backup files on each key, in key order. The last column is the action.
 */
final class NewestRows implements BatchReader {
  private static final int MAX_ROWS = 4096;

  /** Each column of an open file holds a decoded page. */
  private static final int MAX_OPEN_COLUMNS = 1024;

  /** A file of large cells holds as much again as this many columns. */
  private static final int COLUMNS_PER_FILE = 16;

  private final KeyMerge merge;
  private final Batch folded;
  private final List<Batch> current;
  private final Batch none;
  private final BytesVector previousKey = new BytesVector(1);
  private final int[] sourceOf = new int[MAX_ROWS];
  private final int[] rowOf = new int[MAX_ROWS];

  /**
   * Cuts files into groups that can be merged in bounded memory, however long the chain. The groups
   * are oldest first, and each is newest first.
   */
  static List<List<StoredPart>> groups(List<StoredPart> newestFirst, List<Column> columns) {
    int size = Math.max(2, MAX_OPEN_COLUMNS / (COLUMNS_PER_FILE + columns.size()));
    List<List<StoredPart>> groups = new ArrayList<>();
    for (int end = newestFirst.size(); end > 0; end -= size) {
      groups.add(List.copyOf(newestFirst.subList(Math.max(0, end - size), end)));
    }
    return groups;
  }

  static NewestRows of(
      List<StoredPart> newestFirst, List<Column> columns, List<Column> keyColumns) {
    return new NewestRows(newestFirst.stream().map(StoredPart::rows).toList(), columns, keyColumns);
  }

  /** The columns include the key, and not the action. */
  NewestRows(
      List<? extends SortedRows> newestFirst, List<Column> columns, List<Column> keyColumns) {
    List<Column> withAction = RowAction.appendedTo(columns);
    this.merge = new KeyMerge(newestFirst, withAction, keyColumns);
    this.folded = Batch.of(withAction, 0);
    this.none = Batch.of(withAction, 0);
    this.current = new ArrayList<>(Collections.nCopies(newestFirst.size(), none));
  }

  @Override
  public @Nullable Batch next() {
    Collections.fill(current, none);
    int count = 0;
    for (KeyMerge.Cursor cursor = merge.next(); cursor != null; cursor = merge.next()) {
      if (previousKey.size() == 0 || previousKey.compare(0, cursor.keys(), cursor.row()) != 0) {
        previousKey.clear();
        previousKey.append(cursor.keys(), cursor.row());
        current.set(cursor.source(), cursor.batch());
        sourceOf[count] = cursor.source();
        rowOf[count++] = cursor.row();
      }
      // The next step would overwrite a batch that rows were taken from.
      if (count == MAX_ROWS || (count > 0 && cursor.row() == cursor.batch().size() - 1)) {
        break;
      }
    }
    if (count == 0) {
      return null;
    }
    folded.clear();
    folded.appendMixed(current, sourceOf, rowOf, 0, count);
    return folded;
  }

  @Override
  public void close() {
    merge.close();
  }
}
