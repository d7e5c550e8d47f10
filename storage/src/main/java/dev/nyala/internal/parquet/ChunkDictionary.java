package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.DictionaryBuilder;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.RunLengths;
import dev.nyala.internal.parquet.encoding.ValueCodec;
import dev.nyala.internal.vector.Vector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a chunk's pages as dictionary codes for as long as that pays. Once it has declined a page
 * it declines the rest, because other readers expect the coded pages first. Not thread-safe.
 */
final class ChunkDictionary {
  private static final int MAX_ENTRIES = 1 << 16;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MIN_FIRST_PAGE_VALUES = 16;

  /**
   * A first page with this many values, or less surely rows, suggests that more pages will share
   * its entries.
   */
  private static final int FULL_PAGE_VALUES = 2048;

  private final Physical physical;
  private final PageEncoder encoder;
  private @Nullable DictionaryBuilder builder;
  private @Nullable Vector entries;
  private int usedEntries;
  private boolean declined;

  ChunkDictionary(Physical physical, PageEncoder encoder, boolean isKey) {
    this.physical = physical;
    this.encoder = encoder;
    // A key is found in one page per column, and a dictionary would be a second.
    this.declined = isKey || physical == Physical.BOOLEAN;
  }

  /** Appends the codes of the values of a page of rows to the encoder's body, or returns false. */
  boolean encode(Vector values, int from, int to, int rows) {
    int count = to - from;
    declined |= usedEntries == 0 && count < MIN_FIRST_PAGE_VALUES;
    if (declined) {
      return false;
    }
    DictionaryBuilder current = builder != null ? builder : new DictionaryBuilder(physical);
    int[] codes = encoder.codes(count);
    current.encode(values, from, to, codes);
    Vector all = current.values();
    int start = encoder.body.size();
    int width = RunLengths.width(all.size() - 1);
    encoder.body.write(width);
    RunLengths.encode(codes, count, width, encoder.body);
    declined =
        all.size() > MAX_ENTRIES
            || all.byteSize() > MAX_BYTES
            || (usedEntries == 0
                && !paysOnFirstPage(
                    values, from, to, rows, all.size(), encoder.body.size() - start));
    if (declined) {
      encoder.body.truncate(start);
      builder = null;
      return false;
    }
    builder = current;
    entries = all;
    usedEntries = all.size();
    return true;
  }

  /**
   * As {@link #encode}, for a page of only nulls. Spark fails on a coded page after a plain one.
   */
  boolean encodeNulls(int count) {
    declined |= entries == null && count < MIN_FIRST_PAGE_VALUES;
    if (!declined) {
      entries = entries != null ? entries : physical.newVector(0);
      encoder.body.write(RunLengths.width(usedEntries));
    }
    return !declined;
  }

  private boolean paysOnFirstPage(
      Vector values, int from, int to, int rows, int distinct, int codeBytes) {
    int count = to - from;
    if (!physical.isInteger()) {
      return distinct
          <= count * (count >= FULL_PAGE_VALUES ? 0.95 : rows >= FULL_PAGE_VALUES ? 0.8 : 0.6);
    }
    ByteSink body = encoder.body;
    int start = body.size();
    encoder.codec.encode(
        ValueCodec.choose(physical, count, false), physical, values, from, to, body);
    int deltaBytes = body.size() - start;
    body.truncate(start);
    int entryBytes = count < FULL_PAGE_VALUES ? distinct * Integer.BYTES : 0;
    return distinct <= count * 0.75 && codeBytes + entryBytes < deltaBytes;
  }

  /** Each distinct value of the page last encoded, which is quicker to bound than all of them. */
  Vector distinctValues(int count) {
    int[] codes = encoder.codes(count);
    boolean[] seen = new boolean[usedEntries];
    for (int i = 0; i < count; i++) {
      seen[codes[i]] = true;
    }
    int distinct = 0;
    for (int code = 0; code < seen.length; code++) {
      if (seen[code]) {
        codes[distinct++] = code;
      }
    }
    Vector values = physical.newVector(distinct);
    values.appendRows(Objects.requireNonNull(entries), codes, 0, distinct);
    return values;
  }

  boolean hasDeclined() {
    return declined;
  }

  long memoryBytes() {
    return builder != null ? builder.memoryBytes() : entryBytes();
  }

  long entryBytes() {
    return entries == null ? 0 : entries.byteSize();
  }

  /** The dictionary page, if any page uses it. */
  PageEncoder.@Nullable Encoded page() {
    return entries == null ? null : encoder.dictionaryPage(physical, entries, usedEntries);
  }
}
