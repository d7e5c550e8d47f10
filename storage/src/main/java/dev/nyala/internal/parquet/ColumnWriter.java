package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;

/** One column of one row group. All its leaves end their pages at the same rows. */
final class ColumnWriter {
  /** No page has more rows than this. */
  static final int PAGE_ROWS = 4096;

  /** A page's values take no more memory than this, unless it has a single row. */
  static final int PAGE_BYTES = 256 << 10;

  private final List<ChunkWriter> chunks = new ArrayList<>();

  ColumnWriter(Column column, boolean isKey, PageEncoder encoder) {
    for (Shredder.Route route : Shredder.Route.allOf(Shape.of(column.type(), column.nullable()))) {
      chunks.add(new ChunkWriter(route, isKey, encoder));
    }
  }

  /** Adds up to {@link #PAGE_ROWS} rows, as one page or as several of bounded size. */
  void addRows(Vector column, int from, int to) {
    for (int start = from; start < to; ) {
      int end = endWithin(new Vector[] {column}, start, to, PAGE_BYTES);
      addPage(column, start, end);
      start = end;
    }
  }

  void addPage(Vector column, int from, int to) {
    for (ChunkWriter chunk : chunks) {
      chunk.addPage(column, from, to);
    }
  }

  long estimatedBytes() {
    return chunks.stream().mapToLong(ChunkWriter::estimatedBytes).sum();
  }

  long memoryBytes() {
    return chunks.stream().mapToLong(ChunkWriter::memoryBytes).sum();
  }

  void finish(FileAssembler file) {
    for (ChunkWriter chunk : chunks) {
      chunk.finish(file);
    }
  }

  /** The end of some rows, halved until they fit a size; they are at least one. */
  static int endWithin(Vector[] vectors, int from, int to, long maxBytes) {
    int end = to;
    while (end - from > 1 && bytes(vectors, from, end) > maxBytes) {
      end = from + (end - from + 1) / 2;
    }
    return end;
  }

  private static long bytes(Vector[] vectors, int from, int to) {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector.byteSize(from, to);
    }
    return bytes;
  }
}
