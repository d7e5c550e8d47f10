package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSource;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.RunLengths;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Decodes the pages of one leaf. A page is valid until the next is read. Not thread-safe. */
final class LeafReader {
  private final ReadSession session;
  private final Shape shape;
  private final Physical stored;
  private final boolean isNested;
  private final LeafPages pages;
  private final Levels levels = new Levels();
  private LeafPages.@Nullable Dictionary dictionaryPage;
  private @Nullable PageFetcher fetcher;
  private @Nullable Vector dictionary;
  private @Nullable Vector values;
  private int[] codes = new int[0];
  private int slots;

  /** The shape has the levels that the leaf is stored with, and the type that it is read as. */
  LeafReader(ReadSession session, int leaf, Shape shape, Physical stored, boolean isNested) {
    this.session = session;
    this.shape = shape;
    this.stored = stored;
    this.isNested = isNested;
    this.pages = session.index().pages(leaf);
  }

  /** The levels of the last page of a nested column. */
  Levels levels() {
    return levels;
  }

  /** The rows that the last page gives the leaf's own vector. */
  int slots() {
    return slots;
  }

  /** Leaves the last page's memory to it, so that it stays valid. */
  void detach() {
    values = null;
    codes = new int[0];
  }

  Page read(int page, Wanted wanted) {
    loadDictionary(page, wanted);
    OpenedPage opened = open(page, wanted);
    session.countPage(pages.lengths()[page]);
    DataPageHeaderV2 details = opened.header();
    int count = details.num_values - details.num_nulls;
    readLevels(opened);

    ByteSource in = opened.values();
    boolean coded = details.encoding == Encoding.RLE_DICTIONARY;
    if ((coded || slots > count) && codes.length < slots) {
      codes = new int[slots];
    }
    Vector source = coded ? readCodes(in, count) : readValues(details.encoding, in, count);
    return new Page(
        pages.firstRows()[page],
        pages.firstRows()[page + 1],
        source,
        coded || slots > count ? codes : null,
        coded);
  }

  private OpenedPage open(int page, Wanted wanted) {
    long offset = pages.offsets()[page];
    OpenedPage opened = pages.wasFetched(page) ? Caches.opened(session.index(), offset) : null;
    if (opened == null) {
      opened = fetch(page, wanted);
      // A point read keeps the decoded page instead.
      if (!session.isCaching() && pages.countFetch(page)) {
        Caches.keep(session.index(), offset, opened);
      }
    }
    return opened;
  }

  private OpenedPage fetch(int page, Wanted wanted) {
    int start = fetcher().fetch(page, wanted);
    byte[] data = fetcher().buffer();
    int length = pages.lengths()[page];
    PageHeader header = Thrift.read(Util::readPageHeader, data, start, length);
    DataPageHeaderV2 details = header.data_page_header_v2;
    int levelStart = start + length - header.compressed_page_size;
    int valueStart = levelStart + OpenedPage.levelBytes(details);
    int valueBytes = header.uncompressed_page_size - OpenedPage.levelBytes(details);
    if (!details.is_compressed) {
      return new OpenedPage(details, data, levelStart, data, valueStart, valueBytes);
    }
    byte[] plain = session.decompress(data, valueStart, start + length - valueStart, valueBytes);
    return new OpenedPage(details, data, levelStart, plain, 0, valueBytes);
  }

  private PageFetcher fetcher() {
    if (fetcher == null) {
      fetcher = session.fetcher(pages);
    }
    return fetcher;
  }

  private void readLevels(OpenedPage page) {
    DataPageHeaderV2 details = page.header();
    slots = details.num_values;
    if (!isNested && details.num_nulls == 0) {
      return;
    }
    levels.resize(slots);
    if (shape.repetition() > 0) {
      RunLengths.decode(
          page.repetitions(), RunLengths.width(shape.repetition()), levels.repetitions, slots);
    }
    RunLengths.decode(
        page.definitions(), RunLengths.width(shape.valueLevel()), levels.definitions, slots);
    for (int i = 0; shape.slotLevel() > 0 && i < levels.count; i++) {
      slots -= levels.definitions[i] < shape.slotLevel() ? 1 : 0;
    }
  }

  private Vector readCodes(ByteSource in, int count) {
    Vector entries = Objects.requireNonNull(dictionary);
    RunLengths.decode(in, in.readByte(), codes, count);
    if (slots > count) {
      spreadCodes(count, entries.size() - 1);
    }
    return entries;
  }

  /** Values with nulls between them are treated as a dictionary whose last entry is null. */
  private Vector readValues(Encoding encoding, ByteSource in, int count) {
    Vector into = values != null ? values : shape.leafType().newVector(count + 1);
    values = into;
    into.clear();
    decode(encoding, in, count, into);
    if (slots > count) {
      into.appendNull();
      for (int i = 0; i < count; i++) {
        codes[i] = i;
      }
      spreadCodes(count, count);
    }
    return into;
  }

  /** Moves the first codes to their slots. Going backwards, it overwrites none that it needs. */
  private void spreadCodes(int count, int nullCode) {
    int[] definitions = levels.definitions;
    int[] spread = codes;
    int slotLevel = shape.slotLevel();
    int valueLevel = shape.valueLevel();
    int slot = slots;
    int value = count;
    for (int i = levels.count - 1; value > 0; i--) {
      if (definitions[i] >= slotLevel) {
        // Masks, because nulls at random would defeat the prediction of a branch.
        int isNull = (definitions[i] - valueLevel) >> 31;
        spread[--slot] = (spread[value - 1] & ~isNull) | (nullCode & isNull);
        value -= 1 + isNull;
      }
    }
    Arrays.fill(spread, 0, slot, nullCode);
  }

  private void decode(Encoding encoding, ByteSource in, int count, Vector into) {
    if (Widening.isNeeded(stored, shape.leafType())) {
      Vector narrow = stored.newVector(count);
      session.codec().decode(encoding, stored, in, count, narrow);
      Widening.append(narrow, (BytesVector) into);
    } else {
      session.codec().decode(encoding, stored, in, count, into);
    }
  }

  private void loadDictionary(int page, Wanted wanted) {
    LeafPages.Dictionary needed = pages.dictionaries()[page];
    if (needed != null && !needed.equals(dictionaryPage)) {
      dictionary =
          session.dictionary(
              needed.offset(),
              shape.leafType(),
              pages.wasFetched(page),
              () -> readDictionary(needed, page, wanted));
      dictionaryPage = needed;
    }
  }

  private Vector readDictionary(LeafPages.Dictionary location, int page, Wanted wanted) {
    int start = fetcher().fetch(location, page, wanted);
    byte[] data = fetcher().buffer();
    session.countPage(location.length());
    PageHeader header = Thrift.read(Util::readPageHeader, data, start, location.length());
    int body = start + location.length() - header.compressed_page_size;
    int count = header.dictionary_page_header.num_values;
    Vector entries = shape.leafType().newVector(count + 1);
    byte[] plain =
        session.decompress(data, body, header.compressed_page_size, header.uncompressed_page_size);
    decode(Encoding.PLAIN, new ByteSource(plain, 0), count, entries);
    if (location.hasNulls()) {
      entries.appendNull();
    }
    return entries;
  }
}
