package dev.nyala.internal.table;

import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.parquet.RowSetWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes one task's new files for one tablet: row sets, and bitmaps of dead rows. Closing it
 * unfinished deletes them. Not thread-safe.
 */
public final class TabletWriter implements AutoCloseable {
  /** A row set ends at about this size. */
  public static final long MAX_FILE_BYTES = 128L << 20;

  /** Rows that compress to nothing must still fit 32-bit positions and bounded indexes. */
  public static final int MAX_FILE_ROWS = 1 << 25;

  /** Deaths stay in the log up to this size, which is about 250 scattered rows. */
  private static final int MAX_INLINE_BYTES = 512;

  private static final byte[] BITMAP_MAGIC = {'N', 'Y', 'D', 1};

  /**
   * Where a write's files go.
   *
   * @param beginVersion the latest version when the write began
   */
  public record Destination(TableFiles files, long beginVersion, int replicas)
      implements Serializable {
    public static Destination of(StoredTable table, Snapshot begin) {
      return new Destination(table.files(), begin.version(), begin.definition().replicas());
    }

    public String newFile(String extension) {
      return files.newFile(beginVersion, extension);
    }

    /**
     * Keeps a tablet's files together. A slot has no id until it is committed, so bounds name it.
     */
    public Placement placement(Slot slot) {
      return new Placement(
          files.directory().describe("") + slot.range().lower() + slot.bucket(), replicas);
    }
  }

  private record OpenFile(String path, Output output) {}

  private final Destination destination;
  private final Placement placement;
  private final List<String> created = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private @Nullable OpenFile bitmaps;
  private boolean finished;

  public TabletWriter(Destination destination, Slot slot) {
    this.destination = destination;
    this.placement = destination.placement(slot);
  }

  /** Starts row sets with these columns, which may include {@link HiddenColumns#VERSION}. */
  public Rows rows(List<Column> columns, List<Integer> keyIds) {
    return new Rows(columns, keyIds);
  }

  /** A durable row set of all the rows of a file, which has these columns. */
  public RowSet copy(FileSlice source, List<Column> columns) {
    try (ParquetFile rows = ParquetFile.openUncached(source)) {
      OpenFile file = create("parquet");
      return finish(file, rows.copyTo(file.output(), columns));
    }
  }

  private RowSet finish(OpenFile file, RowSetWriter.Summary summary) {
    file.output().finish();
    List<String> hosts = destination.files().directory().hosts(file.path());
    return RowSet.fresh(
        file.path(), summary.bytes(), summary.rows(), summary.minKey(), summary.maxKey(), hosts);
  }

  /** The row set with these live positions dead too. */
  public RowSet kill(RowSet rowSet, RoaringBitmap positions) {
    if (positions.isEmpty()) {
      return rowSet;
    }
    Deaths before = rowSet.deaths();
    int count = before.count() + positions.getCardinality();
    if (count == rowSet.rows()) {
      // No commit keeps such a row set, so nobody reads the positions.
      return rowSet.withDeaths(new Deaths(count, Bytes.EMPTY, null));
    }
    byte[] inline =
        DeathBitmaps.serialize(RoaringBitmap.or(DeathBitmaps.inline(before), positions));
    if (inline.length <= MAX_INLINE_BYTES) {
      return rowSet.withDeaths(new Deaths(count, Bytes.of(inline), before.stored()));
    }
    RoaringBitmap all = RoaringBitmap.or(destination.files().dead(rowSet), positions);
    return rowSet.withDeaths(new Deaths(count, Bytes.EMPTY, store(DeathBitmaps.serialize(all))));
  }

  private Deaths.Stored store(byte[] bitmap) {
    OpenFile file = bitmaps;
    if (file == null) {
      file = create("dead");
      file.output().write(BITMAP_MAGIC, 0, BITMAP_MAGIC.length);
      bitmaps = file;
    }
    long offset = file.output().position();
    file.output().write(bitmap, 0, bitmap.length);
    return new Deaths.Stored(file.path(), offset, bitmap.length, DeathBitmaps.checksum(bitmap));
  }

  private OpenFile create(String extension) {
    String path = destination.newFile(extension);
    created.add(path);
    Output output = destination.files().directory().create(path, placement);
    outputs.add(output);
    return new OpenFile(path, output);
  }

  /** Makes the bitmaps durable, keeps all files, and returns their paths. */
  public List<String> finish() {
    if (bitmaps != null) {
      bitmaps.output().finish();
    }
    finished = true;
    return List.copyOf(created);
  }

  @Override
  public void close() {
    outputs.forEach(Output::close);
    if (!finished) {
      destination.files().discard(created);
    }
  }

  /** Takes rows in key order, and cuts them into files of bounded size. */
  public final class Rows {
    private record Current(OpenFile file, RowSetWriter writer) {}

    private final List<Column> columns;
    private final List<Integer> keyIds;
    private final List<RowSet> written = new ArrayList<>();
    private @Nullable Current current;
    private int currentRows;

    private Rows(List<Column> columns, List<Integer> keyIds) {
      this.columns = columns;
      this.keyIds = keyIds;
    }

    public void write(Batch batch) {
      Current open = current;
      if (open == null) {
        OpenFile file = create("parquet");
        open = new Current(file, new RowSetWriter(file.output(), columns, keyIds));
        current = open;
      }
      open.writer().write(batch);
      currentRows += batch.size();
      if (open.writer().estimatedBytes() >= MAX_FILE_BYTES || currentRows >= MAX_FILE_ROWS) {
        endFile(open);
      }
    }

    /** The durable row sets, in key order; none if no rows came. */
    public List<RowSet> finish() {
      if (current != null) {
        endFile(current);
      }
      return List.copyOf(written);
    }

    private void endFile(Current open) {
      RowSet rowSet = TabletWriter.this.finish(open.file(), open.writer().finish());
      written.add(columns.contains(HiddenColumns.VERSION) ? rowSet.withRowVersions() : rowSet);
      current = null;
      currentRows = 0;
    }
  }
}
