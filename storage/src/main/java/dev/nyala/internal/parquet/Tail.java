package dev.nyala.internal.parquet;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.ByteSource;
import dev.nyala.internal.parquet.encoding.Words;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;

/**
 * All that follows a file's pages, under one checksum: the page indexes, the key index, a trailer
 * and Parquet's footer. The trailer is three ints: the checksum, and the lengths of the page
 * indexes and of the key index.
 *
 * @param bytes the tail, and {@link Words#SLACK}
 * @param start the tail's offset in the file
 */
record Tail(byte[] bytes, long start, FileMetaData footer, KeyIndex keyIndex) {
  static final int FORMAT_VERSION = 1;
  static final String VERSION_KEY = "nyala.format.version";
  static final byte[] MAGIC = {'P', 'A', 'R', '1'};

  private static final int TRAILER_BYTES = 3 * Integer.BYTES;

  /** The footer's length and the magic. */
  private static final int END_BYTES = 2 * Integer.BYTES;

  /** Completes a tail whose page indexes are the bytes of {@code out} from {@code from} on. */
  static void write(ByteSink out, int from, KeyIndex keys, FileMetaData footer) {
    int keysAt = out.size();
    keys.write(out);
    int trailer = out.size();
    out.writeInt(0);
    out.writeInt(keysAt - from);
    out.writeInt(trailer - keysAt);
    out.writeInt(Thrift.write(Util::writeFileMetaData, footer, out));
    out.write(MAGIC, 0, MAGIC.length);
    Words.putInt(out.data(), trailer, checksum(out.data(), from, trailer, out.size()));
  }

  static Tail read(FileBytes file) {
    byte[] end = readLast(file, END_BYTES);
    if (!Arrays.equals(end, Integer.BYTES, END_BYTES, MAGIC, 0, MAGIC.length)) {
      throw file.damaged("does not end as a Parquet file does");
    }
    long footerBytes = Integer.toUnsignedLong(Words.getInt(end, 0));
    long fromTrailer = TRAILER_BYTES + footerBytes + END_BYTES;
    byte[] trailer = readLast(file, fromTrailer);
    long pageIndexBytes = Integer.toUnsignedLong(Words.getInt(trailer, Integer.BYTES));
    long indexBytes =
        pageIndexBytes + Integer.toUnsignedLong(Words.getInt(trailer, 2 * Integer.BYTES));
    long length = indexBytes + fromTrailer;
    byte[] bytes = readLast(file, length);
    if (checksum(bytes, 0, (int) indexBytes, (int) length) != Words.getInt(trailer, 0)) {
      throw file.damaged("has a footer or index that does not match its checksum");
    }
    FileMetaData footer =
        Thrift.read(
            Util::readFileMetaData, bytes, (int) indexBytes + TRAILER_BYTES, (int) footerBytes);
    checkVersion(file, footer);
    return new Tail(
        bytes,
        file.length() - length,
        footer,
        KeyIndex.read(new ByteSource(bytes, (int) pageIndexBytes)));
  }

  private static byte[] readLast(FileBytes file, long length) {
    if (length > Math.min(file.length() - MAGIC.length, Integer.MAX_VALUE / 2)) {
      throw file.damaged("has no intact row set footer");
    }
    byte[] bytes = new byte[(int) length + Words.SLACK];
    file.readEnd(bytes, (int) length);
    return bytes;
  }

  private static int checksum(byte[] data, int from, int checksumAt, int to) {
    CRC32C crc = new CRC32C();
    crc.update(data, from, checksumAt - from);
    crc.update(data, checksumAt + Integer.BYTES, to - checksumAt - Integer.BYTES);
    return (int) crc.getValue();
  }

  private static void checkVersion(FileBytes file, FileMetaData footer) {
    for (KeyValue entry : footer.key_value_metadata) {
      if (entry.key.equals(VERSION_KEY) && Integer.parseInt(entry.value) > FORMAT_VERSION) {
        throw new NyalaException(
            "File %s has format version %s, but this release reads up to version %d. Upgrade Nyala to read it."
                .formatted(file.name(), entry.value, FORMAT_VERSION));
      }
    }
  }

  int rows() {
    return Math.toIntExact(footer.num_rows);
  }

  /** Where a chunk starts in the file. */
  long chunkStart(int group, int leaf) {
    ColumnMetaData metadata = footer.row_groups.get(group).columns.get(leaf).meta_data;
    return metadata.isSetDictionary_page_offset()
        ? metadata.dictionary_page_offset
        : metadata.data_page_offset;
  }

  /** Parses what is known of a chunk; its column index only if asked. */
  Chunk chunk(int group, int leaf, boolean withColumnIndex) {
    ColumnChunk entry = footer.row_groups.get(group).columns.get(leaf);
    ColumnMetaData metadata = entry.meta_data;
    long chunkStart = chunkStart(group, leaf);
    int dictionaryBytes = (int) (metadata.data_page_offset - chunkStart);
    int indexAt = (int) (entry.offset_index_offset - start);
    List<PageLocation> pages =
        Thrift.read(Util::readOffsetIndex, bytes, indexAt, entry.offset_index_length)
            .page_locations;
    int[] checksums = new int[pages.size() + (dictionaryBytes > 0 ? 1 : 0)];
    Arrays.setAll(
        checksums,
        i -> Words.getInt(bytes, indexAt + entry.offset_index_length + i * Integer.BYTES));
    ColumnIndex columnIndex =
        withColumnIndex && entry.isSetColumn_index_length()
            ? Thrift.read(
                Util::readColumnIndex,
                bytes,
                (int) (entry.column_index_offset - start),
                entry.column_index_length)
            : null;
    return new Chunk(
        dictionaryBytes,
        Chunk.shift(pages, -chunkStart),
        checksums,
        columnIndex,
        metadata.statistics,
        metadata.encoding_stats,
        metadata.num_values,
        metadata.total_uncompressed_size);
  }
}
