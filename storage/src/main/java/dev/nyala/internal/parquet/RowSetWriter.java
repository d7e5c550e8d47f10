package dev.nyala.internal.parquet;

import dev.nyala.internal.io.Output;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows that arrive in key order as one Parquet file, from the output's current position. It
 * neither finishes nor closes the output. Not thread-safe.
 */
public final class RowSetWriter {
  /** What was written. The keys are encoded, and empty if there are no rows or no key columns. */
  public record Summary(long bytes, int rows, Bytes minKey, Bytes maxKey) {}

  /** Rows wait until there is a page of them, or until they take this much memory. */
  private static final long STRIPE_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);

  private static final long ROW_GROUP_MEMORY =
      Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final int ROW_GROUP_ROWS = 1 << 20;

  private final List<Column> columns;
  private final FileAssembler file;
  private final PageEncoder encoder = new PageEncoder();
  private final int[] keyColumns;
  private final KeyIndex keyIndex;
  private final @Nullable KeyCodec keyCodec;
  private final Batch keyRow;

  /**
   * The rows of the current stripe, less any first values of a column that are in pages already.
   */
  private final Batch waiting;

  private final List<ColumnWriter> group = new ArrayList<>();
  private long stripeBytes;
  private long groupBytes;
  private int groupRows;
  private int rows;

  /** Rows may repeat a key. Without key columns they may come in any order. */
  public RowSetWriter(Output output, List<Column> columns, List<Integer> keyIds) {
    this.columns = columns;
    this.file = new FileAssembler(output, columns);
    List<Integer> ids = columns.stream().map(Column::id).toList();
    this.keyColumns = keyIds.stream().mapToInt(ids::indexOf).toArray();
    List<Column> key = Arrays.stream(keyColumns).mapToObj(columns::get).toList();
    this.keyIndex = new KeyIndex(keyIds, new BytesVector(2));
    this.keyCodec = key.isEmpty() ? null : new KeyCodec(key);
    this.keyRow = Batch.of(key, 1);
    this.waiting = Batch.of(columns, 1);
  }

  /** Takes the rows of a batch that has the writer's columns. */
  public void write(Batch batch) {
    Vector[] vectors = vectors(batch);
    for (int from = 0; from < batch.size(); ) {
      int limit = Math.min(batch.size(), from + PageSizes.MAX_ROWS - waiting.size());
      int to = PageSizes.endWithin(vectors, from, limit, STRIPE_BYTES);
      if (to - from == PageSizes.MAX_ROWS) {
        encode(batch, from, to);
      } else {
        addToStripe(vectors, from, to);
        if (waiting.size() == PageSizes.MAX_ROWS || stripeBytes >= STRIPE_BYTES) {
          encodeWaiting();
        }
      }
      from = to;
    }
  }

  private void addToStripe(Vector[] vectors, int from, int to) {
    for (int i = 0; i < vectors.length; i++) {
      stripeBytes += vectors[i].byteSize(from, to);
      if (waiting.vector(i).size() == 0
          && PageSizes.areFilledBy(vectors[i], from, to)
          && !isKey(i)) {
        writerOf(i).addRows(vectors[i], from, to);
      } else {
        waiting.vector(i).appendRange(vectors[i], from, to - from);
      }
    }
    waiting.setSize(waiting.size() + to - from);
  }

  private ColumnWriter writerOf(int column) {
    for (int i = group.size(); i <= column; i++) {
      group.add(new ColumnWriter(columns.get(i), isKey(i), encoder));
    }
    return group.get(column);
  }

  /** About how long the file would be if it ended now. */
  public long estimatedBytes() {
    return file.estimatedBytes() + groupBytes + stripeBytes / 4;
  }

  /** Writes the rest of the file. */
  public Summary finish() {
    encodeWaiting();
    endRowGroup();
    indexKeyRow();
    return new Summary(file.finish(keyIndex), rows, keyIndex.minKey(), keyIndex.maxKey());
  }

  private void encodeWaiting() {
    if (waiting.size() > 0) {
      encode(waiting, 0, waiting.size());
      waiting.clear();
      stripeBytes = 0;
    }
  }

  private void encode(Batch batch, int from, int to) {
    long memory = 0;
    groupBytes = 0;
    if (keyColumns.length > 0) {
      encodeKeys(batch.select(keyColumns), from, to);
    }
    for (int i = 0; i < columns.size(); i++) {
      ColumnWriter writer = writerOf(i);
      if (!isKey(i)) {
        writer.addRows(batch.vector(i), from, Math.min(to, batch.vector(i).size()));
      }
      memory += writer.memoryBytes();
      groupBytes += writer.estimatedBytes();
    }
    groupRows += to - from;
    rows = Math.addExact(rows, to - from);
    if (memory >= ROW_GROUP_MEMORY || groupRows >= ROW_GROUP_ROWS) {
      endRowGroup();
    }
  }

  /** Key columns end their pages at the same rows, so that one index entry serves them all. */
  private void encodeKeys(Batch keys, int from, int to) {
    Vector[] vectors = vectors(keys);

    for (int start = from; start < to; ) {
      int end = PageSizes.keyPageEnd(vectors, start, to);
      holdKeyRow(keys, start);
      indexKeyRow();
      for (int i = 0; i < keyColumns.length; i++) {
        writerOf(keyColumns[i]).addPage(vectors[i], start, end);
      }
      start = end;
    }
    holdKeyRow(keys, to - 1);
  }

  private void holdKeyRow(Batch keys, int row) {
    keyRow.clear();
    keyRow.appendRange(keys, row, 1);
  }

  private void indexKeyRow() {
    if (keyCodec != null) {
      BytesVector keys = keyIndex.keys();
      keyCodec.encode(keyRow, keys);
      // Lookups would miss keys in a file that is out of order, so none may come into being.
      if (keys.size() > 1 && keys.compare(keys.size() - 2, keys, keys.size() - 1) > 0) {
        throw new IllegalArgumentException("Rows must come in key order");
      }
    }
  }

  private boolean isKey(int column) {
    return keyIndex.keyIds().contains(columns.get(column).id());
  }

  private void endRowGroup() {
    if (groupRows > 0) {
      group.forEach(writer -> writer.finish(file));
      file.endRowGroup(groupRows);
      group.clear();
      groupBytes = 0;
      groupRows = 0;
    }
  }

  private static Vector[] vectors(Batch batch) {
    Vector[] vectors = new Vector[batch.width()];
    Arrays.setAll(vectors, batch::vector);
    return vectors;
  }
}
