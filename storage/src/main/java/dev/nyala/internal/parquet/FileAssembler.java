package dev.nyala.internal.parquet;

import dev.nyala.internal.io.Output;
import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Lays out a file: chunks in schema order by row group, then the {@link Tail}. Not thread-safe. */
final class FileAssembler {
  private static final String CREATED_BY =
      "nyala version " + Tail.FORMAT_VERSION + " (build row-set)";
  private static final int BUFFER_BYTES = 64 << 10;

  private final Output output;
  private final ParquetSchema schema;
  private final ByteSink buffer = new ByteSink();
  private final List<RowGroup> groups = new ArrayList<>();

  /** Serialised as chunks end, so their offsets count from these buffers until the file ends. */
  private final ByteSink columnIndexes = new ByteSink();

  private final ByteSink offsetIndexes = new ByteSink();
  private List<ColumnChunk> chunks = new ArrayList<>();
  private long flushed;
  private long groupStart = Tail.MAGIC.length;
  private long rows;

  FileAssembler(Output output, List<Column> columns) {
    this.output = output;
    this.schema = new ParquetSchema(columns);
    buffer.write(Tail.MAGIC, 0, Tail.MAGIC.length);
  }

  /** The bytes so far, indexes included. */
  long estimatedBytes() {
    return position() + columnIndexes.size() + offsetIndexes.size();
  }

  private long position() {
    return flushed + buffer.size();
  }

  /** Writes the next bytes of the current chunk. */
  void write(byte[] bytes, int start, int length) {
    if (buffer.size() + length > BUFFER_BYTES) {
      flush();
    }
    if (length > BUFFER_BYTES / 2 && buffer.size() == 0) {
      output.write(bytes, start, length);
      flushed += length;
    } else {
      buffer.write(bytes, start, length);
    }
  }

  /** Records the chunk whose bytes were just written. */
  void endChunk(Chunk chunk) {
    long start = position() - chunk.bytes();
    ColumnChunk entry = new ColumnChunk(0).setMeta_data(describe(chunk, start));
    if (chunk.columnIndex() != null) {
      entry.setColumn_index_offset(columnIndexes.size());
      entry.setColumn_index_length(
          Thrift.write(Util::writeColumnIndex, chunk.columnIndex(), columnIndexes));
    }
    entry.setOffset_index_offset(offsetIndexes.size());
    entry.setOffset_index_length(
        Thrift.write(
            Util::writeOffsetIndex,
            new OffsetIndex(Chunk.shift(chunk.pages(), start)),
            offsetIndexes));
    for (int checksum : chunk.checksums()) {
      offsetIndexes.writeInt(checksum);
    }
    chunks.add(entry);
  }

  private ColumnMetaData describe(Chunk chunk, long start) {
    ParquetSchema.Leaf leaf = schema.leaves().get(chunks.size());
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    chunk.encodings().forEach(pages -> encodings.add(pages.encoding));
    ColumnMetaData metadata =
        new ColumnMetaData(
            leaf.physical().type(),
            List.copyOf(encodings),
            leaf.path(),
            CompressionCodec.ZSTD,
            chunk.values(),
            chunk.uncompressedBytes(),
            chunk.bytes(),
            start + chunk.dictionaryBytes());
    if (chunk.dictionaryBytes() > 0) {
      metadata.setDictionary_page_offset(start);
    }
    return metadata.setStatistics(chunk.statistics()).setEncoding_stats(chunk.encodings());
  }

  void endRowGroup(int groupRows) {
    long uncompressed = 0;
    for (ColumnChunk chunk : chunks) {
      uncompressed += chunk.meta_data.total_uncompressed_size;
    }
    groups.add(
        new RowGroup(chunks, uncompressed, groupRows)
            .setFile_offset(groupStart)
            .setTotal_compressed_size(position() - groupStart));
    chunks = new ArrayList<>();
    groupStart = position();
    rows += groupRows;
  }

  /** Writes the tail, and returns the length of the file. */
  long finish(KeyIndex keys) {
    long tailStart = position();
    for (RowGroup group : groups) {
      for (ColumnChunk chunk : group.columns) {
        chunk.column_index_offset += tailStart;
        chunk.offset_index_offset += tailStart + columnIndexes.size();
      }
    }
    FileMetaData footer =
        new FileMetaData(2, schema.elements(), rows, groups).setCreated_by(CREATED_BY);
    footer.setColumn_orders(
        Collections.nCopies(
            schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    footer.addToKey_value_metadata(
        new KeyValue(Tail.VERSION_KEY).setValue(Integer.toString(Tail.FORMAT_VERSION)));
    int from = buffer.size();
    buffer.write(columnIndexes.data(), 0, columnIndexes.size());
    buffer.write(offsetIndexes.data(), 0, offsetIndexes.size());
    Tail.write(buffer, from, keys, footer);
    flush();
    return flushed;
  }

  private void flush() {
    output.write(buffer.data(), 0, buffer.size());
    flushed += buffer.size();
    buffer.truncate(0);
  }
}
