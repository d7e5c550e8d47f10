package dev.nyala.internal.table;

import dev.nyala.schema.Bytes;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The dead positions of a row set: the union of a bitmap in a file and a small one in the log.
 *
 * @param inline a serialised Roaring bitmap, or empty
 */
public record Deaths(int count, Bytes inline, @Nullable Stored stored) implements Serializable {
  public static final Deaths NONE = new Deaths(0, Bytes.EMPTY, null);

  /** Where a serialised Roaring bitmap lies. One file holds all that a task wrote. */
  public record Stored(String file, long offset, int length, int crc32c) implements Serializable {}
}
