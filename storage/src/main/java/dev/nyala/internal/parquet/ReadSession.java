package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.ByteSource;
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
  /** The read-ahead of all columns together, within the limits for one. */
  private static final int READ_AHEAD_BYTES = 8 << 20;

  private static final int MIN_READ_AHEAD = 32 << 10;
  private static final int MAX_READ_AHEAD = 1 << 20;

  /** Requests for up to this many rows are point reads, whose pages are worth keeping. */
  private static final int MAX_POINT_ROWS = 32;

  private final FileBytes file;
  private final FileIndex index;
  private final Map<Column, ColumnCursor> cursors = new HashMap<>();
  private final ValueCodec codec = new ValueCodec();
  private final ByteSink decompressed = new ByteSink();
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
    return new StoredCursor(this, column.type(), stored, shape);
  }

  PageFetcher fetcher(LeafPages pages) {
    int share = READ_AHEAD_BYTES / cursors.size();
    return new PageFetcher(file, pages, Math.max(MIN_READ_AHEAD, Math.min(MAX_READ_AHEAD, share)));
  }

  /** The decompressed bytes, valid until the next call. */
  ByteSource decompress(byte[] data, int start, int length, int size) {
    Compression.decompress(data, start, length, size, decompressed);
    return new ByteSource(decompressed.data(), 0);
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

  Vector dictionary(long offset, Physical readAs, Supplier<Vector> reader) {
    return caching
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
