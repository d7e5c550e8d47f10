package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.Words;
import java.util.function.IntSupplier;

/** Fetches one leaf's pages, many per request, and verifies their checksums. Not thread-safe. */
final class PageFetcher {
  /** After this many pages in a row, as many again are fetched unasked. */
  private static final int MIN_STREAK = 4;

  private final FileBytes file;
  private final LeafPages pages;
  private final IntSupplier readAhead;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private long bufferEnd;
  private int lastPage = -2;
  private int streak;

  PageFetcher(FileBytes file, LeafPages pages, IntSupplier readAhead) {
    this.file = file;
    this.pages = pages;
    this.readAhead = readAhead;
  }

  /** What the last fetched page is in. It ends in {@link Words#SLACK}. */
  byte[] buffer() {
    return buffer;
  }

  /** Fetches a data page, and returns where it starts in the buffer. */
  int fetch(int page, Wanted wanted) {
    streak = page == lastPage + 1 ? streak + 1 : 0;
    lastPage = page;
    return fetch(
        pages.offsets()[page], pages.lengths()[page], pages.checksums()[page], page + 1, wanted);
  }

  /** Fetches the dictionary that a data page is about to need. */
  int fetch(LeafPages.Dictionary dictionary, int page, Wanted wanted) {
    return fetch(dictionary.offset(), dictionary.length(), dictionary.checksum(), page, wanted);
  }

  private int fetch(long offset, int length, int checksum, int nextPage, Wanted wanted) {
    if (offset < bufferStart || offset + length > bufferEnd) {
      fill(offset, reach(offset, offset + length, nextPage, wanted));
    }
    int start = (int) (offset - bufferStart);
    file.verifyPage(offset, buffer, start, length, checksum);
    return start;
  }

  private long reach(long start, long needed, int nextPage, Wanted wanted) {
    int unaskedEnd = nextPage + (streak >= MIN_STREAK ? streak : 0);
    int maxBytes = readAhead.getAsInt();
    long end = needed;
    for (int page = nextPage; page < pages.count() && pages.offsets()[page] == end; page++) {
      boolean likely =
          page < unaskedEnd || wanted.anyOf(pages.firstRows()[page], pages.firstRows()[page + 1]);
      if (!likely || end + pages.lengths()[page] - start > maxBytes) {
        break;
      }
      end += pages.lengths()[page];
    }
    return end;
  }

  private void fill(long start, long end) {
    int length = (int) (end - start);
    int allowed = Math.max(length, readAhead.getAsInt());
    if (buffer.length < length + Words.SLACK || buffer.length > 2L * allowed + Words.SLACK) {
      buffer = new byte[length + length / 8 + Words.SLACK];
    }
    bufferEnd = bufferStart;
    file.read(start, buffer, length);
    bufferStart = start;
    bufferEnd = end;
  }
}
