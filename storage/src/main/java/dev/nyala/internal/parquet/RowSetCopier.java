package dev.nyala.internal.parquet;

import dev.nyala.internal.io.Output;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.format.PageLocation;

/** Copies a row set under other columns, decoding only those whose stored form must change. */
final class RowSetCopier {
  private static final int COPY_BYTES = 1 << 20;

  private final FileBytes file;
  private final FileIndex index;
  private byte[] buffer = new byte[0];

  /** Takes verified bytes. */
  interface Sink {
    void write(byte[] bytes, int start, int length);
  }

  RowSetCopier(FileBytes file, FileIndex index) {
    this.file = file;
    this.index = index;
  }

  RowSetWriter.Summary copy(Output output, List<Column> columns) {
    Tail tail = index.tail();
    KeyIndex keys = tail.keyIndex();
    for (int id : keys.keyIds()) {
      if (columns.stream().noneMatch(column -> column.id() == id && keepsItsForm(column))) {
        throw new IllegalArgumentException(
            "A copy of " + file.name() + " needs key column " + id + " as it is stored");
      }
    }
    FileAssembler copy = new FileAssembler(output, columns);
    PageEncoder encoder = new PageEncoder();
    int firstRow = 0;
    for (int group = 0; group < tail.footer().row_groups.size(); group++) {
      int rows = (int) tail.footer().row_groups.get(group).num_rows;
      for (Column column : columns) {
        if (keepsItsForm(column)) {
          copyChunks(Objects.requireNonNull(index.column(column.id())), group, copy);
        } else {
          reencode(column, firstRow, firstRow + rows, encoder).finish(copy);
        }
      }
      copy.endRowGroup(rows);
      firstRow += rows;
    }
    return new RowSetWriter.Summary(copy.finish(keys), firstRow, keys.minKey(), keys.maxKey());
  }

  private boolean keepsItsForm(Column column) {
    FileIndex.Stored stored = index.column(column.id());
    return stored != null
        && stored.nullable() == column.nullable()
        && stored
            .leaves()
            .equals(
                Shape.of(column.type(), column.nullable()).leaves().stream()
                    .map(Shape::leafType)
                    .toList());
  }

  private void copyChunks(FileIndex.Stored column, int group, FileAssembler copy) {
    for (int i = 0; i < column.leaves().size(); i++) {
      copy.endChunk(readChunk(group, column.firstLeaf() + i, copy::write));
    }
  }

  private ColumnWriter reencode(Column column, int from, int to, PageEncoder encoder) {
    ColumnCursor cursor = new ReadSession(file, index).cursor(column);
    ColumnWriter writer = new ColumnWriter(column, false, encoder);
    Vector rows = Vector.of(column.type(), 0);
    for (int start = from; start < to; ) {
      Page page = cursor.page(start, (first, end) -> first < to);
      int end = Math.min(to, page.endRow());
      rows.clear();
      page.appendRange(start, end, rows);
      writer.addRows(rows, 0, rows.size());
      start = end;
    }
    return writer;
  }

  /** Hands on the bytes of a chunk, some pages at a time, once their checksums are verified. */
  Chunk readChunk(int group, int leaf, Sink sink) {
    Chunk chunk = index.tail().chunk(group, leaf, true);
    int[] lengths =
        IntStream.concat(
                IntStream.of(chunk.dictionaryBytes()).filter(bytes -> bytes > 0),
                chunk.pages().stream().mapToInt(PageLocation::getCompressed_page_size))
            .toArray();
    long offset = index.tail().chunkStart(group, leaf);
    for (int page = 0; page < lengths.length; ) {
      int length = lengths[page];
      for (int next = page + 1;
          next < lengths.length && length + lengths[next] <= COPY_BYTES;
          next++) {
        length += lengths[next];
      }
      if (buffer.length < length) {
        buffer = new byte[Math.max(length, Math.min(COPY_BYTES, 2 * buffer.length))];
      }
      file.read(offset, buffer, length);
      for (int at = 0; at < length; at += lengths[page++]) {
        file.verifyPage(offset + at, buffer, at, lengths[page], chunk.checksums()[page]);
      }
      sink.write(buffer, 0, length);
      offset += length;
    }
    return chunk;
  }
}
