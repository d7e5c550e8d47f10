package dev.nyala.internal.scan;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.io.UnnamedFile;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Schema;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.LoggerFactory;

/**
 * The blocks of a row set that are often read by key, copied row by row to the local disk. In
 * Parquet a row costs a compressed page of each column; here it costs one small read. Dead rows are
 * copied too, since a rollback may revive them. Thread-safe.
 */
final class RowSetCopy {
  /** The row set has no row with the key. */
  static final int ABSENT = -1;

  /** Only the row set itself can tell. */
  static final int NOT_COPIED = -2;

  /** Copying a block takes about as long as this many reads of its pages. */
  static final int READS_BEFORE_COPY = 8;

  /** A block is as long as a page of numbers, or shorter if that would pass the stored bytes. */
  private static final int MAX_BLOCK_ROWS = 4096;

  private static final long MAX_BLOCK_BYTES = 2 << 20;

  /** Rows that are far larger than they are stored end their block early. */
  private static final long MAX_COPIED_BYTES = 4 * MAX_BLOCK_BYTES;

  /** Roughly what this takes in memory, less its counters and batches. */
  private static final int OWN_MEMORY = 512;

  private final LocalCopies copies;
  private final Schema schema;
  private final int blockRows;
  private final AtomicIntegerArray reads;
  private final ConcurrentNavigableMap<Bytes, CopiedBatch> byFirstKey =
      new ConcurrentSkipListMap<>();

  RowSetCopy(LocalCopies copies, RowSet rowSet, Schema schema) {
    long fitting = MAX_BLOCK_BYTES * rowSet.rows() / rowSet.bytes();
    this.copies = copies;
    this.schema = schema;
    this.blockRows = (int) Long.highestOneBit(Math.max(1, Math.min(MAX_BLOCK_ROWS, fitting)));
    this.reads = new AtomicIntegerArray((rowSet.rows() - 1) / blockRows + 1);
    copies.countMemory(OWN_MEMORY + (long) Integer.BYTES * reads.length());
  }

  Schema schema() {
    return schema;
  }

  /** Appends the row with that key and returns its position, or else says why not. */
  int find(Bytes key, Batch into, ByteSink scratch) {
    Map.Entry<Bytes, CopiedBatch> batch = byFirstKey.floorEntry(key);
    // An interrupted thread would close the file for all.
    if (batch == null
        || batch.getValue().lastKey().compareTo(key) < 0
        || Thread.currentThread().isInterrupted()) {
      return NOT_COPIED;
    }
    try {
      int position = batch.getValue().find(key, into, scratch);
      return position < 0 ? ABSENT : position;
    } catch (IOException e) {
      copies.fail(e);
      return NOT_COPIED;
    }
  }

  /** Counts a row that was read from its pages, and copies its block once that pays. */
  void countRead(TableFiles files, RowSet rowSet, int position) {
    int block = position / blockRows;
    if (reads.incrementAndGet(block) != READS_BEFORE_COPY) {
      return;
    }
    try {
      copy(files, rowSet, (long) block * blockRows);
    } catch (IOException e) {
      copies.fail(e);
    } catch (NyalaException e) {
      // The row that was asked for is whole. A read that needs the failed page will report it.
      LoggerFactory.getLogger(RowSetCopy.class).debug("Could not copy a block", e);
    }
  }

  private void copy(TableFiles files, RowSet rowSet, long first) throws IOException {
    UnnamedFile file = copies.room();
    if (file == null) {
      return;
    }
    RoaringBitmap others = RoaringBitmap.bitmapOfRange(0, rowSet.rows());
    others.remove(first, first + blockRows);
    KeyCodec codec = new KeyCodec(schema.keyColumns());
    int[] keyPlaces = Columns.places(schema.keyColumns(), schema.columns());
    BytesVector keys = new BytesVector(blockRows);
    ByteSink scratch = new ByteSink();
    try (FileRows rows = FileRows.of(files, rowSet, Condition.TRUE, () -> others)) {
      SortedRows.Scan scan = rows.scan(schema.columns());
      long bytes = 0;
      for (Batch batch; file != null && (batch = scan.next()) != null; ) {
        keys.clear();
        codec.encode(batch.select(keyPlaces), keys);
        CopiedBatch copied = new CopiedBatch(file, scan.positions()[0], keys, batch, scratch);
        copies.countMemory(copied.memoryBytes());
        byFirstKey.put(keys.get(0), copied);
        bytes += scratch.size();
        file = bytes < MAX_COPIED_BYTES ? copies.room() : null;
      }
    }
  }
}
