package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Compression;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.ValueCodec;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** The buffers in which one writer builds its pages, one at a time. Not thread-safe. */
final class PageEncoder {
  /** A finished page, header included. */
  record Encoded(byte[] bytes, int uncompressedBytes, boolean isCompressed) {}

  private static final int MIN_COMPRESSED_BYTES = 96;

  /** Values stay as they are unless compression saves one part in this many. */
  private static final int MIN_SAVING = 24;

  final ValueCodec codec = new ValueCodec();
  final Shredder shredder = new Shredder();

  /** The page's levels, then its encoded values. */
  final ByteSink body = new ByteSink();

  private final ByteSink compressed = new ByteSink();
  private final ByteSink header = new ByteSink();
  private int[] codes = new int[0];

  int[] codes(int count) {
    if (codes.length < count) {
      codes = new int[count];
    }
    return codes;
  }

  /** Makes a data page of the body. */
  Encoded dataPage(Physical physical, DataPageHeaderV2 details, boolean tryCompression) {
    int uncompressed = body.size();
    int levels = details.repetition_levels_byte_length + details.definition_levels_byte_length;
    int values = uncompressed - levels;
    boolean compress = tryCompression && values >= MIN_COMPRESSED_BYTES;
    if (compress) {
      Compression.compress(physical, body.data(), levels, values, compressed);
      compress = compressed.size() < values - values / MIN_SAVING;
    }
    PageHeader page = new PageHeader(PageType.DATA_PAGE_V2, uncompressed, 0);
    page.setData_page_header_v2(details.setIs_compressed(compress));
    return finish(page, compress ? levels : uncompressed, compress);
  }

  Encoded dictionaryPage(Physical physical, Vector values, int count) {
    body.truncate(0);
    physical.writePlain(values, 0, count, body);
    Compression.compress(physical, body.data(), 0, body.size(), compressed);
    PageHeader page = new PageHeader(PageType.DICTIONARY_PAGE, body.size(), 0);
    page.setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN));
    return finish(page, 0, true);
  }

  /** The page holds the first bytes of the body as they are, and perhaps the rest compressed. */
  private Encoded finish(PageHeader page, int plainBytes, boolean isCompressed) {
    int compressedBytes = isCompressed ? compressed.size() : 0;
    CRC32 crc = new CRC32();
    crc.update(body.data(), 0, plainBytes);
    crc.update(compressed.data(), 0, compressedBytes);
    page.setCompressed_page_size(plainBytes + compressedBytes).setCrc((int) crc.getValue());
    header.truncate(0);
    int headerBytes = Thrift.write(Util::writePageHeader, page, header);
    byte[] bytes = Arrays.copyOf(header.data(), headerBytes + page.compressed_page_size);
    System.arraycopy(body.data(), 0, bytes, headerBytes, plainBytes);
    System.arraycopy(compressed.data(), 0, bytes, headerBytes + plainBytes, compressedBytes);
    return new Encoded(bytes, headerBytes + page.uncompressed_page_size, isCompressed);
  }
}
