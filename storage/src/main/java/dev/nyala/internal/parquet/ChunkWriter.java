package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.RunLengths;
import dev.nyala.internal.parquet.encoding.ValueCodec;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;

/** Holds the encoded pages of one leaf until its row group ends. Not thread-safe. */
final class ChunkWriter {
  /** After a page that did not compress, this many are not even tried. */
  private static final int PAGES_BETWEEN_TRIES = 7;

  private final Shredder.Route route;
  private final Shape leaf;
  private final boolean isKey;
  private final PageEncoder encoder;
  private final ChunkDictionary dictionary;
  private final BoundsWriter bounds;
  private final List<byte[]> pages = new ArrayList<>();
  private final List<PageLocation> locations = new ArrayList<>();
  private final List<PageEncodingStats> encodings = new ArrayList<>();
  private long bytes;
  private long uncompressedBytes;
  private long entries;
  private int rows;
  private int pagesUntilTry;
  private int incompressibleBytes;

  ChunkWriter(Shredder.Route route, boolean isKey, PageEncoder encoder) {
    this.route = route;
    this.leaf = route.leaf();
    this.isKey = isKey;
    this.encoder = encoder;
    this.dictionary = new ChunkDictionary(leaf.leafType(), encoder, isKey);
    this.bounds = new BoundsWriter(leaf.leafType(), isKey);
  }

  /** Adds a page of this leaf's part in some rows of its column. */
  void addPage(Vector column, int from, int to) {
    ByteSink body = encoder.body;
    body.truncate(0);
    DataPageHeaderV2 header = new DataPageHeaderV2(to - from, 0, to - from, Encoding.PLAIN, 0, 0);
    if (route.turns().isEmpty() && !column.hasNulls()) {
      if (leaf.valueLevel() > 0) {
        RunLengths.encodeRun(1, to - from, 1, body);
      }
      addValues(header, column, from, to);
      return;
    }
    Vector values = encoder.shredder.shred(route, column, from, to);
    Levels levels = encoder.shredder.levels();
    if (leaf.repetition() > 0) {
      RunLengths.encode(
          levels.repetitions, levels.count, RunLengths.width(leaf.repetition()), body);
    }
    header.setRepetition_levels_byte_length(body.size());
    if (leaf.valueLevel() > 0) {
      RunLengths.encode(
          levels.definitions, levels.count, RunLengths.width(leaf.valueLevel()), body);
    }
    header.setNum_values(levels.count).setNum_nulls(levels.count - values.size());
    addValues(header, values, 0, values.size());
  }

  private void addValues(DataPageHeaderV2 header, Vector values, int from, int to) {
    header.setDefinition_levels_byte_length(
        encoder.body.size() - header.repetition_levels_byte_length);
    boolean coded =
        from < to
            ? dictionary.encode(values, from, to, header.num_rows)
            : dictionary.encodeNulls(header.num_nulls);
    header.setEncoding(
        coded ? Encoding.RLE_DICTIONARY : ValueCodec.choose(leaf.leafType(), to - from, isKey));
    if (!coded) {
      if (values instanceof BytesVector strings) {
        strings.layEndToEnd();
      }
      encoder.codec.encode(header.encoding, leaf.leafType(), values, from, to, encoder.body);
    }
    if (coded && values instanceof BytesVector) {
      Vector distinct = dictionary.distinctValues(to - from);
      bounds.addPage(distinct, 0, distinct.size(), header.num_nulls);
    } else {
      bounds.addPage(values, from, to, header.num_nulls);
    }
    byte[] page = compress(header);
    locations.add(new PageLocation(bytes, page.length, rows));
    pages.add(page);
    countPage(PageType.DATA_PAGE_V2, header.encoding);
    bytes += page.length;
    entries += header.num_values;
    rows += header.num_rows;
  }

  private byte[] compress(DataPageHeaderV2 header) {
    int size = encoder.body.size();
    // A page of another size holds another kind of data.
    boolean tried = pagesUntilTry == 0 || Math.abs(size - incompressibleBytes) > size / 8;
    PageEncoder.Encoded page = encoder.dataPage(leaf.leafType(), header, tried);
    if (tried) {
      pagesUntilTry = page.isCompressed() ? 0 : PAGES_BETWEEN_TRIES;
      incompressibleBytes = size;
    } else {
      pagesUntilTry--;
    }
    uncompressedBytes += page.uncompressedBytes();
    return page.bytes();
  }

  private void countPage(PageType type, Encoding encoding) {
    for (PageEncodingStats known : encodings) {
      if (known.page_type == type && known.encoding == encoding) {
        known.count++;
        return;
      }
    }
    encodings.add(new PageEncodingStats(type, encoding, 1));
  }

  boolean hasLeftDictionary() {
    return dictionary.hasDeclined();
  }

  /** About what the chunk will take in the file. */
  long estimatedBytes() {
    return bytes + dictionary.entryBytes() / 2;
  }

  long memoryBytes() {
    return bytes + dictionary.memoryBytes();
  }

  /** Writes the chunk, which has at least one page. */
  void finish(FileAssembler file) {
    PageEncoder.Encoded dictionaryPage = dictionary.page();
    int dictionaryBytes = 0;
    if (dictionaryPage != null) {
      pages.add(0, dictionaryPage.bytes());
      countPage(PageType.DICTIONARY_PAGE, Encoding.PLAIN);
      dictionaryBytes = dictionaryPage.bytes().length;
      uncompressedBytes += dictionaryPage.uncompressedBytes();
    }
    int[] checksums = new int[pages.size()];
    for (int i = 0; i < checksums.length; i++) {
      byte[] page = pages.get(i);
      checksums[i] = Chunk.checksum(page, 0, page.length);
      file.write(page, 0, page.length);
    }
    file.endChunk(
        new Chunk(
            dictionaryBytes,
            Chunk.shift(locations, dictionaryBytes),
            checksums,
            bounds.columnIndex(encoder.body),
            bounds.statistics(encoder.body),
            encodings,
            entries,
            uncompressedBytes));
  }
}
