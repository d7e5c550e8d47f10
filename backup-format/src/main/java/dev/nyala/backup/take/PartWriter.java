package dev.nyala.backup.take;

import dev.nyala.backup.format.PartFile;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.parquet.RowSetWriter;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes one task's files of a backup. Closing it unfinished deletes them. Not thread-safe. */
final class PartWriter implements AutoCloseable {
  /**
   * Where a task's files go, and what they hold.
   *
   * @param attempt is in the name of every file of one attempt at the backup
   */
  record Target(FileStore directory, String attempt, List<Column> columns, List<Integer> keyIds)
      implements Serializable {}

  /** A task's files. */
  record Parts(List<PartFile> files) implements Serializable {}

  private final Target target;
  private final TabletId tablet;
  private final List<String> created = new ArrayList<>();
  private final List<PartFile> written = new ArrayList<>();
  private boolean finished;

  PartWriter(Target target, TabletId tablet) {
    this.target = target;
    this.tablet = tablet;
  }

  /** Writes rows that come in key order, in files of bounded size; no file if there are none. */
  void write(Supplier<@Nullable Batch> rows) {
    for (Batch batch = rows.get(); batch != null; batch = rows.get()) {
      Batch first = batch;
      file(
          output -> fill(new RowSetWriter(output, target.columns(), target.keyIds()), first, rows));
    }
  }

  private static RowSetWriter.Summary fill(
      RowSetWriter writer, Batch first, Supplier<@Nullable Batch> rest) {
    int rows = 0;
    for (Batch batch = first; batch != null; ) {
      writer.write(batch);
      rows += batch.size();
      boolean full =
          writer.estimatedBytes() >= TabletWriter.MAX_FILE_BYTES
              || rows >= TabletWriter.MAX_FILE_ROWS;
      batch = full ? null : rest.get();
    }
    return writer.finish();
  }

  /** Copies a file whose rows are all live, decoding only columns whose stored form has changed. */
  void copy(FileSlice source) {
    try (ParquetFile file = ParquetFile.openUncached(source)) {
      file(output -> file.copyTo(output, target.columns()));
    }
  }

  /**
   * Writes a file with the columns and no rows, from which Spark can read an empty backup's schema.
   */
  void writeEmpty() {
    file(output -> new RowSetWriter(output, target.columns(), target.keyIds()).finish());
  }

  private void file(Function<Output, RowSetWriter.Summary> content) {
    // The random part keeps two runs of one task apart.
    String name =
        String.format(
                Locale.ROOT,
                "part-%05d-%05d-%s-%s",
                tablet.rangeId(),
                tablet.bucket(),
                target.attempt(),
                Ids.random())
            + PartFile.NYALA_SUFFIX;
    created.add(name);
    try (SummedOutput output =
        new SummedOutput(target.directory().create(name, Placement.ANYWHERE), new CRC32C())) {
      RowSetWriter.Summary summary = content.apply(output);
      output.finish();
      written.add(
          new PartFile(
              name,
              tablet,
              summary.rows(),
              summary.bytes(),
              (int) output.checksum().getValue(),
              summary.minKey(),
              summary.maxKey()));
    }
  }

  Parts finish() {
    finished = true;
    return new Parts(List.copyOf(written));
  }

  @Override
  public void close() {
    if (!finished) {
      created.forEach(target.directory()::delete);
    }
  }

  private record SummedOutput(Output file, CRC32C checksum) implements Output {
    @Override
    public void write(byte[] bytes, int offset, int length) {
      checksum.update(bytes, offset, length);
      file.write(bytes, offset, length);
    }

    @Override
    public long position() {
      return file.position();
    }

    @Override
    public void finish() {
      file.finish();
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
