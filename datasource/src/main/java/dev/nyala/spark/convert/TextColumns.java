package dev.nyala.spark.convert;

import dev.nyala.internal.parquet.encoding.DictionaryBuilder;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.vector.BytesVector;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Copies the text of Spark's own vectors, without the object that their getter makes for each row.
 */
final class TextColumns {
  private static final int MAX_SHARED_BYTES = 128 << 10;

  /** The values of all batches so far, until there are too many. */
  private @Nullable DictionaryBuilder shared;

  private boolean hasTooMany;
  private int[] entryOfId = new int[0];
  private int[] entryOfRow = new int[0];

  /** Appends some rows of a column. Null rows are empty, and left for the caller to mark. */
  void append(OnHeapColumnVector column, int[] rows, int count, BytesVector into) {
    if (column.hasDictionary()) {
      appendCoded(column, rows, count, into);
      return;
    }
    byte[] data = column.arrayData().getByteBuffer(0, 0).array();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      boolean isNull = column.isNullAt(row);
      into.add(
          data, isNull ? 0 : column.getArrayOffset(row), isNull ? 0 : column.getArrayLength(row));
    }
  }

  /** Decodes each entry that the batch uses once. Nulls have entry 0. */
  private void appendCoded(OnHeapColumnVector column, int[] rows, int count, BytesVector into) {
    WritableColumnVector ids = column.getDictionaryIds();
    BytesVector entries = new BytesVector(0);
    if (column.hasNull()) {
      entries.appendNull();
    }
    entryOfRow = entryOfRow.length < count ? new int[count] : entryOfRow;
    Arrays.fill(entryOfId, -1);
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (column.isNullAt(row)) {
        entryOfRow[i] = 0;
        continue;
      }
      int id = ids.getDictId(row);
      if (id >= entryOfId.length) {
        int before = entryOfId.length;
        entryOfId = Arrays.copyOf(entryOfId, 2 * id + 1);
        Arrays.fill(entryOfId, before, entryOfId.length, -1);
      }
      if (entryOfId[id] < 0) {
        entryOfId[id] = entries.size();
        entries.add(column.getUTF8String(row).getBytes());
      }
      entryOfRow[i] = entryOfId[id];
    }
    into.appendCoded(share(entries, count), entryOfRow, 0, count);
  }

  /**
   * Has the rows refer to one dictionary for all batches, if it stays small. They are then sorted
   * and encoded as codes. Returns the dictionary that they refer to.
   */
  private BytesVector share(BytesVector entries, int count) {
    if (hasTooMany) {
      return entries;
    }
    if (shared == null) {
      shared = new DictionaryBuilder(Physical.BYTES);
      ((BytesVector) shared.values()).share();
    }
    BytesVector values = (BytesVector) shared.values();
    if (values.byteSize() + entries.byteSize() > MAX_SHARED_BYTES) {
      hasTooMany = true;
      shared = null;
      return entries;
    }
    int[] codes = new int[entries.size()];
    shared.encode(entries, 0, codes.length, codes);
    for (int i = 0; i < count; i++) {
      entryOfRow[i] = codes[entryOfRow[i]];
    }
    return values;
  }
}
