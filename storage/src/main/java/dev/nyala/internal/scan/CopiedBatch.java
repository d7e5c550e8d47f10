package dev.nyala.internal.scan;

import dev.nyala.internal.io.Crc32c;
import dev.nyala.internal.io.UnnamedFile;
import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.PackedRows;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Consecutive rows of a row set in a local file, as slices that each take one small read. */
final class CopiedBatch {
  private static final int SLICE_BYTES = 2048;

  /** Roughly what a slice takes in memory, less its key. */
  private static final int SLICE_MEMORY = 64;

  private record Slice(int firstPosition, int start, int length, int checksum) {}

  private final UnnamedFile file;
  private final long filePosition;
  private final List<Slice> slices = new ArrayList<>();
  private final BytesVector firstKeys = new BytesVector(0);
  private final Bytes lastKey;

  /** Copies at least one row. They are packed in the scratch space. */
  CopiedBatch(UnnamedFile file, int firstPosition, BytesVector keys, Batch rows, ByteSink scratch)
      throws IOException {
    scratch.truncate(0);
    for (int row = 0; row < rows.size(); ) {
      int first = row;
      int start = scratch.size();
      while (row < rows.size() && scratch.size() - start < SLICE_BYTES) {
        PackedRows.pack(keys, rows, row++, scratch);
      }
      int length = scratch.size() - start;
      slices.add(
          new Slice(
              firstPosition + first, start, length, Crc32c.of(scratch.data(), start, length)));
      firstKeys.append(keys, first);
    }
    this.file = file;
    this.filePosition = file.append(scratch.data(), scratch.size());
    this.lastKey = keys.get(rows.size() - 1);
  }

  Bytes lastKey() {
    return lastKey;
  }

  long memoryBytes() {
    return 2 * firstKeys.byteSize() + SLICE_MEMORY * (slices.size() + 4L);
  }

  /**
   * Appends the row with a key that is not below the first, and returns its position in the row
   * set; or -1 if there is none.
   */
  int find(Bytes key, Batch into, ByteSink scratch) throws IOException {
    Slice slice = slices.get(LiveKeys.countBelow(firstKeys, key, true) - 1);
    scratch.truncate(0);
    scratch.extend(slice.length());
    file.read(filePosition + slice.start(), scratch.data(), slice.length());
    if (Crc32c.of(scratch.data(), 0, slice.length()) != slice.checksum()) {
      throw new IOException("A local copy does not match its checksum");
    }
    int row = PackedRows.unpack(scratch.data(), slice.length(), key, into);
    return row < 0 ? -1 : slice.firstPosition() + row;
  }
}
