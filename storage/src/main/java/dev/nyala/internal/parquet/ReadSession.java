package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Compression;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.ValueCodec;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the cursors of one scan, reader or key finder share. Not thread-safe. */
final class ReadSession {
  private static final int MAX_COLUMN_READ_AHEAD = 2 << 20;

  /**
   * A scan reads a file whole if the columns that it does not need take about this much or less.
   */
  private static final int MAX_WASTED_BYTES = 256 << 10;

  private static final int MAX_WHOLE_FILE_BYTES = 2 << 20;

  /** Requests for up to this many rows are point reads, whose pages are worth keeping. */
  private static final int MAX_POINT_ROWS = 32;

  private final FileBytes file;
  private final FileIndex index;
  private final Map<Column, ColumnCursor> cursors = new HashMap<>();
  private final ValueCodec codec = new ValueCodec();
  private final ByteSink decompressed = new ByteSink();
  private int leafCount;
  private boolean scanning;
  private boolean caching;
  private long bytesRead;
  private int pagesRead;

  ReadSession(FileBytes file, FileIndex index) {
    this.file = file;
    this.index = index;
  }

  FileIndex index() {
    return index;
  }

  ValueCodec codec() {
    return codec;
  }

  /** The session's one cursor for a column. */
  ColumnCursor cursor(Column column) {
    return cursors.computeIfAbsent(column, this::newCursor);
  }

  ColumnCursor[] cursors(List<Column> columns) {
    return columns.stream().map(this::cursor).toArray(ColumnCursor[]::new);
  }

  private ColumnCursor newCursor(Column column) {
    FileIndex.Stored stored = index.column(column.id());
    if (stored == null) {
      return new ConstantCursor(column);
    }
    Shape shape = Shape.of(column.type(), stored.nullable());
    List<Shape> leaves = shape.leaves();
    boolean readable = leaves.size() == stored.leaves().size();
    for (int i = 0; readable && i < leaves.size(); i++) {
      readable = stored.leaves().get(i).widensTo(leaves.get(i).leafType());
    }
    if (!readable) {
      throw file.damaged("does not hold column '%s' as %s".formatted(column.name(), column.type()));
    }
    leafCount += leaves.size();
    return new StoredCursor(this, column.type(), stored, shape);
  }

  /** A fetcher for a leaf that is about to be read. */
  PageFetcher fetcher(LeafPages pages) {
    if (scanning && file.length() <= Math.min(MAX_WHOLE_FILE_BYTES, file.readAheadBytes())) {
      long wasted = file.length() * (index.leafCount() - leafCount) / index.leafCount();
      if (wasted <= MAX_WASTED_BYTES) {
        file.loadAll();
      }
    }
    return new PageFetcher(
        file, pages, () -> Math.min(MAX_COLUMN_READ_AHEAD, file.readAheadBytes() / leafCount));
  }

  /** Says that most pages of the session's columns may be read. */
  void expectScan() {
    scanning = true;
  }

  /** An array that starts with the decompressed bytes, valid until the next call. */
  byte[] decompress(byte[] data, int start, int length, int size) {
    Compression.decompress(data, start, length, size, decompressed);
    return decompressed.data();
  }

  /** Says how many rows are asked for next, which decides whether pages go through the cache. */
  void expectRows(int rows) {
    caching = rows <= MAX_POINT_ROWS;
  }

  boolean isCaching() {
    return caching;
  }

  Page cached(long offset, @Nullable Physical readAs, Supplier<Page> reader) {
    return Caches.page(index, offset, readAs, reader);
  }

  Vector dictionary(long offset, Physical readAs, boolean isReadAgain, Supplier<Vector> reader) {
    return caching || isReadAgain
        ? cached(offset, readAs, () -> new Page(0, 0, reader.get(), null, false)).values()
        : reader.get();
  }

  void countPage(int bytes) {
    pagesRead++;
    bytesRead += bytes;
  }

  long bytesRead() {
    return bytesRead;
  }

  int pagesRead() {
    return pagesRead;
  }
}
