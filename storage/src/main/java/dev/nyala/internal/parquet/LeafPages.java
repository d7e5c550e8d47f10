package dev.nyala.internal.parquet;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/**
 * The data pages of one leaf, numbered through all row groups.
 *
 * @param firstRows the position of each page's first row, then the file's row count
 * @param dictionaries the dictionary page of each page's chunk
 * @param fetches how often each page has come from the file; threads may lose counts
 */
record LeafPages(
    int[] firstRows,
    long[] offsets,
    int[] lengths,
    int[] checksums,
    @Nullable Dictionary[] dictionaries,
    int[] fetches) {
  /** A dictionary page, and whether its chunk has nulls. */
  record Dictionary(long offset, int length, int checksum, boolean hasNulls) {}

  static LeafPages parse(Tail tail, int leaf) {
    List<Chunk> chunks =
        IntStream.range(0, tail.footer().row_groups.size())
            .mapToObj(group -> tail.chunk(group, leaf, false))
            .toList();
    int count = chunks.stream().mapToInt(chunk -> chunk.pages().size()).sum();
    LeafPages all =
        new LeafPages(
            new int[count + 1],
            new long[count],
            new int[count],
            new int[count],
            new Dictionary[count],
            new int[count]);
    int page = 0;
    int firstRow = 0;
    for (int group = 0; group < chunks.size(); group++) {
      Chunk chunk = chunks.get(group);
      long start = tail.chunkStart(group, leaf);
      int checksum = 0;
      Dictionary dictionary =
          chunk.dictionaryBytes() == 0
              ? null
              : new Dictionary(
                  start,
                  chunk.dictionaryBytes(),
                  chunk.checksums()[checksum++],
                  chunk.statistics().null_count > 0);
      for (PageLocation location : chunk.pages()) {
        all.firstRows[page] = firstRow + (int) location.first_row_index;
        all.offsets[page] = start + location.offset;
        all.lengths[page] = location.compressed_page_size;
        all.checksums[page] = chunk.checksums()[checksum++];
        all.dictionaries[page++] = dictionary;
      }
      firstRow += (int) tail.footer().row_groups.get(group).num_rows;
    }
    all.firstRows[count] = firstRow;
    return all;
  }

  int count() {
    return offsets.length;
  }

  /** Whether a page is being read again. Only then is it looked for in the cache. */
  boolean wasFetched(int page) {
    return fetches[page] != 0;
  }

  /**
   * Counts a fetch, and says whether to cache the page: on the second, so that a single pass pays
   * nothing, and then on every fourth, so that a table that does not fit pays little.
   */
  boolean countFetch(int page) {
    return (++fetches[page] & 3) == 2;
  }

  /** The page that holds a row, which is likely the guessed page or the next. */
  int pageOf(int row, int guess) {
    if (firstRows[guess] <= row) {
      if (row < firstRows[guess + 1]) {
        return guess;
      }
      if (row < firstRows[guess + 2]) {
        return guess + 1;
      }
    }
    int found = Arrays.binarySearch(firstRows, row);
    return found >= 0 ? found : -found - 2;
  }
}
