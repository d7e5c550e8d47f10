package dev.nyala.internal.scan;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.parquet.FileScan;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.KeyFinder;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Rows of a Parquet file, which is not opened until they are read. */
public final class FileRows implements SortedRows {
  private final FileSlice slice;
  private final boolean isStaged;
  private final Bytes minKey;
  private final Bytes maxKey;
  private final Condition condition;
  private final Supplier<RoaringBitmap> skipped;
  private final UnaryOperator<Column> asStored;
  private final List<FileScan> scans = new ArrayList<>();
  private @Nullable ParquetFile file;
  private long bytesRead;

  private FileRows(
      FileSlice slice,
      boolean isStaged,
      Bytes minKey,
      Bytes maxKey,
      Condition condition,
      Supplier<RoaringBitmap> skipped,
      UnaryOperator<Column> asStored) {
    this.slice = slice;
    this.isStaged = isStaged;
    this.minKey = minKey;
    this.maxKey = maxKey;
    this.condition = condition;
    this.skipped = skipped;
    this.asStored = asStored;
  }

  /** Every row of a file that is not worth caching. */
  public static FileRows all(FileSlice slice, Bytes minKey, Bytes maxKey) {
    return new FileRows(
        slice, true, minKey, maxKey, Condition.TRUE, RoaringBitmap::new, column -> column);
  }

  /** The live rows of a row set. */
  public static FileRows live(TableFiles files, RowSet rowSet) {
    return of(files, rowSet, Condition.TRUE, () -> files.dead(rowSet));
  }

  /** The rows of a row set that meet a condition, less those at the skipped positions. */
  public static FileRows of(
      TableFiles files, RowSet rowSet, Condition condition, Supplier<RoaringBitmap> skipped) {
    UnaryOperator<Column> asStored =
        column ->
            column.id() == HiddenColumns.VERSION.id() && !rowSet.hasRowVersions()
                ? HiddenColumns.constant(column, rowSet.addedIn())
                : column;
    return new FileRows(
        files.slice(rowSet), false, rowSet.minKey(), rowSet.maxKey(), condition, skipped, asStored);
  }

  /** The same rows, where each requested column is read as the one that the function gives. */
  public FileRows reading(UnaryOperator<Column> substitute) {
    return new FileRows(
        slice,
        isStaged,
        minKey,
        maxKey,
        condition,
        skipped,
        column -> asStored.apply(substitute.apply(column)));
  }

  @Override
  public Bytes minKey() {
    return minKey;
  }

  @Override
  public Bytes maxKey() {
    return maxKey;
  }

  @Override
  public Scan scan(List<Column> columns) {
    FileScan scan = file().scan(columns.stream().map(asStored).toList(), condition, skipped.get());
    scans.add(scan);
    return new Scan() {
      @Override
      public @Nullable Batch next() {
        return scan.next();
      }

      @Override
      public int[] positions() {
        return scan.positions();
      }
    };
  }

  @Override
  public Lookup lookup(List<Column> columns) {
    return file().reader(columns.stream().map(asStored).toList())::readRows;
  }

  KeyFinder keyFinder(List<Column> keyColumns) {
    return file().keyFinder(keyColumns);
  }

  /** The bytes that scans have read so far. */
  long bytesRead() {
    return bytesRead + scans.stream().mapToLong(FileScan::bytesRead).sum();
  }

  private ParquetFile file() {
    if (file == null) {
      file = isStaged ? ParquetFile.openUncached(slice) : ParquetFile.open(slice);
    }
    return file;
  }

  @Override
  public void close() {
    bytesRead = bytesRead();
    scans.forEach(FileScan::close);
    scans.clear();
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
