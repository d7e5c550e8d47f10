package dev.nyala.internal.parquet;

import dev.nyala.internal.io.Crc32c;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What a file's indexes and footer say about a column chunk, wherever it is placed.
 *
 * @param dictionaryBytes the length of the dictionary page that starts the chunk, or 0
 * @param pages the data pages; offsets count from the chunk's start, rows from its row group's
 * @param checksums one for each whole page, the dictionary's first
 * @param columnIndex absent if the statistics say as much
 * @param values the number of level entries
 */
record Chunk(
    int dictionaryBytes,
    List<PageLocation> pages,
    int[] checksums,
    @Nullable ColumnIndex columnIndex,
    Statistics statistics,
    List<PageEncodingStats> encodings,
    long values,
    long uncompressedBytes) {

  long bytes() {
    PageLocation last = pages.get(pages.size() - 1);
    return last.offset + last.compressed_page_size;
  }

  /** Unlike Parquet's own page checksum, this covers the page's header too. */
  static int checksum(byte[] data, int start, int length) {
    return Crc32c.of(data, start, length);
  }

  /** The same pages, this many bytes further on. */
  static List<PageLocation> shift(List<PageLocation> pages, long bytes) {
    List<PageLocation> shifted = new ArrayList<>(pages.size());
    for (PageLocation page : pages) {
      shifted.add(
          new PageLocation(page.offset + bytes, page.compressed_page_size, page.first_row_index));
    }
    return shifted;
  }
}
