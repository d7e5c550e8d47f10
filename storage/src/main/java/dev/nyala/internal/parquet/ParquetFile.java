package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.io.Output;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/**
 * A file that {@link RowSetWriter} wrote. Columns are matched by id: one that the file lacks reads
 * as its initial default, and one stored narrower reads as the wider type. Damage is reported as a
 * {@link DamagedFileException} by whichever call meets it.
 *
 * <p>Neither this nor what it returns is thread-safe, but opening is cheap. Any number of scans,
 * readers and finders can be in use at once, until the file is closed.
 */
public final class ParquetFile implements AutoCloseable {
  private final FileBytes bytes;
  private final FileIndex index;

  private ParquetFile(FileBytes bytes, FileIndex index) {
    this.bytes = bytes;
    this.index = index;
  }

  /** Opens a file whose name is never used for other content, so that its indexes can be cached. */
  public static ParquetFile open(FileSlice slice) {
    return open(slice, reader -> Caches.index(slice, reader));
  }

  /** Opens a file as it is now, whatever was read under its name before. */
  public static ParquetFile openUncached(FileSlice slice) {
    return open(slice, Supplier::get);
  }

  private static ParquetFile open(FileSlice slice, Function<Supplier<FileIndex>, FileIndex> cache) {
    FileBytes bytes = new FileBytes(slice);
    try {
      return new ParquetFile(bytes, cache.apply(() -> new FileIndex(Tail.read(bytes))));
    } catch (RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  /** The file's length, rows and key range. */
  public RowSetWriter.Summary summary() {
    KeyIndex keys = index.tail().keyIndex();
    return new RowSetWriter.Summary(
        bytes.length(), index.tail().rows(), keys.minKey(), keys.maxKey());
  }

  /** The rows that meet a condition, on any columns, and whose positions are not dead. */
  public FileScan scan(List<Column> columns, Condition condition, RoaringBitmap dead) {
    return new FileScan(new ReadSession(bytes, index), columns, condition, dead);
  }

  public RowReader reader(List<Column> columns) {
    return new RowReader(new ReadSession(bytes, index), columns);
  }

  /** A finder over the key columns that the file was written with, in key order. */
  public KeyFinder keyFinder(List<Column> keyColumns) {
    return new KeyFinder(new ReadSession(bytes, index), keyColumns);
  }

  /**
   * Writes every row as a row set with exactly these columns, which include the file's key. Chunks
   * that can stay as they are get verified and copied. The output is neither finished nor closed.
   */
  public RowSetWriter.Summary copyTo(Output output, List<Column> columns) {
    return new RowSetCopier(bytes, index).copy(output, columns);
  }

  /** Checks every byte that opening the file did not. */
  public void verify() {
    byte[] head = new byte[Tail.MAGIC.length];
    bytes.read(0, head, head.length);
    if (!Arrays.equals(head, Tail.MAGIC)) {
      throw bytes.damaged("does not start as a Parquet file does");
    }
    RowSetCopier copier = new RowSetCopier(bytes, index);
    for (int group = 0; group < index.tail().footer().row_groups.size(); group++) {
      for (int leaf = 0; leaf < index.leafCount(); leaf++) {
        copier.readChunk(group, leaf, (data, start, length) -> {});
      }
    }
  }

  @Override
  public void close() {
    bytes.close();
  }
}
