package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;

/** One column of one row group. All its leaves end their pages at the same rows. */
final class ColumnWriter {
  private final PageEncoder encoder;
  private final List<ChunkWriter> chunks = new ArrayList<>();
  private int pageBytes = PageSizes.MAX_BYTES;
  private boolean sized;

  ColumnWriter(Column column, boolean isKey, PageEncoder encoder) {
    this.encoder = encoder;
    for (Shredder.Route route : Shredder.Route.allOf(Shape.of(column.type(), column.nullable()))) {
      chunks.add(new ChunkWriter(route, isKey, encoder));
    }
  }

  /** Adds up to {@link PageSizes#MAX_ROWS} rows, as one page or as several of bounded size. */
  void addRows(Vector column, int from, int to) {
    Vector[] vectors = {column};
    for (int start = from; start < to; ) {
      if (!sized && column instanceof BytesVector strings && chunks.get(0).hasLeftDictionary()) {
        pageBytes = PageSizes.forStrings(strings, start, to, encoder.body);
        sized = true;
      }
      int end = PageSizes.endWithin(vectors, start, to, pageBytes);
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
    long bytes = 0;
    for (ChunkWriter chunk : chunks) {
      bytes += chunk.estimatedBytes();
    }
    return bytes;
  }

  long memoryBytes() {
    long bytes = 0;
    for (ChunkWriter chunk : chunks) {
      bytes += chunk.memoryBytes();
    }
    return bytes;
  }

  void finish(FileAssembler file) {
    for (ChunkWriter chunk : chunks) {
      chunk.finish(file);
    }
  }
}
