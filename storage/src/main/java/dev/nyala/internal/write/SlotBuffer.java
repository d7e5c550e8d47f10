package dev.nyala.internal.write;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.key.KeySort;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One slot's rows in arrival order. Chunks keep it from copying rows as it grows. */
final class SlotBuffer {
  private static final int MAX_CHUNK_ROWS = 8192;
  private static final long MAX_CHUNK_BYTES = 4 << 20;

  /** Each batch is valid until the sink returns. */
  interface Batches {
    void forEach(Consumer<Batch> sink);
  }

  /** Rows in key order. */
  record Sorted(Batches batches, int rows, Bytes minKey, Bytes maxKey, boolean distinct) {}

  private final List<Column> columns;
  private final List<Column> keyColumns;
  private final List<Batch> chunks = new ArrayList<>();
  private int rows;
  private long fullChunkBytes;
  private long lastChunkBytes;

  /** The columns start with the key. */
  SlotBuffer(List<Column> columns, int keySize) {
    this.columns = columns;
    this.keyColumns = columns.subList(0, keySize);
  }

  void add(Batch source, int[] picked, int from, int to) {
    Batch last = chunks.isEmpty() ? null : chunks.get(chunks.size() - 1);
    if (last == null
        || last.size() + to - from > MAX_CHUNK_ROWS
        || lastChunkBytes > MAX_CHUNK_BYTES) {
      fullChunkBytes += lastChunkBytes;
      last =
          Batch.of(
              columns,
              last == null
                  ? to - from
                  : lastChunkBytes > MAX_CHUNK_BYTES ? last.size() : MAX_CHUNK_ROWS);
      chunks.add(last);
    }
    last.appendRows(source, picked, from, to);
    lastChunkBytes = last.byteSize();
    rows += to - from;
  }

  long bytes() {
    return fullChunkBytes + lastChunkBytes;
  }

  /** The encoded keys, in arrival order. */
  BytesVector keys() {
    KeyCodec codec = new KeyCodec(keyColumns);
    int[] places = IntStream.range(0, keyColumns.size()).toArray();
    BytesVector keys = new BytesVector(rows);
    chunks.forEach(chunk -> codec.encode(chunk.select(places), keys));
    return keys;
  }

  /** How many keys from the first on are each above the one before. */
  static int ascending(BytesVector keys) {
    int row = 1;
    while (row < keys.size() && keys.compare(row - 1, keys, row) < 0) {
      row++;
    }
    return row;
  }

  /** Hands over the first rows, as they arrived, and keeps the rest. */
  void drain(int count, Consumer<Batch> sink) {
    List<Batch> old = List.copyOf(chunks);
    chunks.clear();
    rows = 0;
    fullChunkBytes = 0;
    lastChunkBytes = 0;
    int left = count;
    for (Batch chunk : old) {
      int taken = Math.min(left, chunk.size());
      left -= taken;
      Batch head = chunk;
      if (taken < chunk.size()) {
        add(chunk, IntStream.range(0, chunk.size()).toArray(), taken, chunk.size());
        head = Batch.of(columns, taken);
        head.appendRange(chunk, 0, taken);
      }
      if (taken > 0) {
        sink.accept(head);
      }
    }
    if (chunks.isEmpty()) {
      // Its arrays have grown to the size that the next rows will need.
      old.get(0).clear();
      chunks.add(old.get(0));
    }
  }

  int rows() {
    return rows;
  }

  Sorted sorted() {
    BytesVector keys = keys();
    KeySort.Order order = KeySort.order(keys);
    return new Sorted(
        inOrder(order.rows()),
        rows,
        keys.get(order.row(0)),
        keys.get(order.row(rows - 1)),
        order.distinct());
  }

  private Batches inOrder(int @Nullable [] order) {
    List<Batch> filled = chunks.stream().filter(chunk -> chunk.size() > 0).toList();
    if (order == null) {
      return filled::forEach;
    }
    return Spliced.suits(order)
        ? new Spliced(columns, filled, order)
        : new Reordered(columns, filled, order);
  }
}
