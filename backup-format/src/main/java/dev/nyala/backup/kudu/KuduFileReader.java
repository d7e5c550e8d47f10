package dev.nyala.backup.kudu;

import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file that Spark wrote for Kudu, with parquet-java and with its page checksums checked.
 */
final class KuduFileReader implements BatchReader {
  private static final int BATCH_ROWS = 4096;
  private static final int ROWS_PER_SIZE_CHECK = 16;

  private final KuduFile file;
  private final ParquetFileReader reader;
  private final Batch batch;
  private final Batch surviving;
  private List<KuduColumn> columns = List.of();
  private long rowsLeft;

  KuduFileReader(KuduFile file) {
    this.file = file;
    this.batch = Batch.of(file.columns, 0);
    this.surviving = Batch.of(file.columns, 0);
    try {
      this.reader =
          ParquetFileReader.open(
              new SliceFile(file.slice),
              ParquetReadOptions.builder(new PlainParquetConfiguration())
                  .usePageChecksumVerification(true)
                  .build());
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  @Override
  public @Nullable Batch next() {
    try {
      while (rowsLeft > 0 || startRowGroup()) {
        Batch rows = read();
        if (rows.size() > 0) {
          return rows;
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private boolean startRowGroup() throws IOException {
    PageReadStore pages = reader.readNextRowGroup();
    if (pages == null) {
      return false;
    }
    FileMetaData footer = reader.getFileMetaData();
    MessageType schema = footer.getSchema();
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(schema).getRootConverter(),
            schema,
            footer.getCreatedBy());
    boolean julian = SparkCalendar.hasJulianDates(footer.getKeyValueMetaData());
    columns = new ArrayList<>();
    for (Column column : file.columns) {
      String stored = file.storedNames.get(column.id());
      ColumnDescriptor descriptor =
          stored == null ? null : schema.getColumnDescription(new String[] {stored});
      columns.add(
          new KuduColumn(
              column, descriptor == null ? null : store.getColumnReader(descriptor), julian));
    }
    rowsLeft = pages.getRowCount();
    return true;
  }

  private Batch read() {
    batch.clear();
    while (rowsLeft > 0 && batch.size() < BATCH_ROWS && batch.byteSize() < ENOUGH_BYTES) {
      int count = (int) Math.min(rowsLeft, ROWS_PER_SIZE_CHECK);
      rowsLeft -= count;
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).read(count, batch.vector(i));
      }
      batch.setSize(batch.size() + count);
    }
    if (file.survivors.allSurvive()) {
      return batch;
    }
    int[] rows = file.survivors.rowsOf(batch, file.columns);
    surviving.clear();
    surviving.appendRows(batch, rows, 0, rows.length);
    return surviving;
  }

  private NyalaException damaged(Exception cause) {
    return cause instanceof NyalaException known
        ? known
        : new DamagedBackupException(
            file.slice.store().describe(file.slice.path()),
            "cannot be read as this backup's Parquet: " + cause.getMessage(),
            cause);
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  private record SliceFile(FileSlice slice) implements InputFile {
    @Override
    public long getLength() {
      return slice.length();
    }

    @Override
    public SeekableInputStream newStream() {
      SliceStream stream =
          new SliceStream(slice.store().open(slice.path(), slice.length()), slice.length());
      return new DelegatingSeekableInputStream(stream) {
        @Override
        public long getPos() {
          return stream.position;
        }

        @Override
        public void seek(long position) {
          stream.position = position;
        }
      };
    }

    @Override
    public String toString() {
      return "it";
    }
  }

  private static final class SliceStream extends InputStream {
    private final Input input;
    private final long length;
    private long position;

    SliceStream(Input input, long length) {
      this.input = input;
      this.length = length;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int wanted) {
      int count = (int) Math.min(wanted, length - position);
      if (count <= 0) {
        return wanted == 0 ? 0 : -1;
      }
      input.readFully(position, into, offset, count);
      position += count;
      return count;
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
