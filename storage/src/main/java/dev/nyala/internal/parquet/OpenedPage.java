package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSource;
import dev.nyala.internal.parquet.encoding.Words;
import org.apache.parquet.format.DataPageHeaderV2;

/**
 * A data page that is verified and decompressed, but still encoded. Both arrays end in {@link
 * Words#SLACK}.
 */
record OpenedPage(
    DataPageHeaderV2 header,
    byte[] levelData,
    int levelStart,
    byte[] valueData,
    int valueStart,
    int valueBytes)
    implements PageCache.Sized {
  ByteSource repetitions() {
    return new ByteSource(levelData, levelStart);
  }

  ByteSource definitions() {
    return new ByteSource(levelData, levelStart + header.repetition_levels_byte_length);
  }

  ByteSource values() {
    return new ByteSource(valueData, valueStart);
  }

  /** The same page in memory of its own. */
  OpenedPage detached() {
    int levelBytes = levelBytes(header);
    byte[] data = new byte[levelBytes + valueBytes + Words.SLACK];
    System.arraycopy(levelData, levelStart, data, 0, levelBytes);
    System.arraycopy(valueData, valueStart, data, levelBytes, valueBytes);
    return new OpenedPage(header, data, 0, data, levelBytes, valueBytes);
  }

  static int levelBytes(DataPageHeaderV2 header) {
    return header.repetition_levels_byte_length + header.definition_levels_byte_length;
  }

  @Override
  public long memoryBytes() {
    return (long) levelBytes(header) + valueBytes;
  }
}
