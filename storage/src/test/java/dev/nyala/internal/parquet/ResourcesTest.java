package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

/** What the writer holds in memory, and how many requests the readers make. */
class ResourcesTest {
  @TempDir Path directory;
  private int requests;

  private static List<Column> keyAnd(int count, ColumnType type) {
    return IntStream.rangeClosed(0, count)
        .mapToObj(id -> id == 0 ? RandomRows.KEY : Column.of("c" + id, type).withId(id))
        .toList();
  }

  private static Batch randomRows(List<Column> columns, long firstKey, int rows) {
    SplittableRandom random = new SplittableRandom(firstKey);
    Batch batch = Batch.of(columns, rows);
    byte[] cell = new byte[64 << 10];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < columns.size(); i++) {
        if (batch.vector(i) instanceof LongVector longs) {
          longs.add(i == 0 ? firstKey + row : random.nextLong());
        } else {
          random.nextBytes(cell);
          ((BytesVector) batch.vector(i)).add(cell);
        }
      }
    }
    batch.setSize(rows);
    return batch;
  }

  @ParameterizedTest(name = "{0} columns of {1}")
  @CsvSource({"300,BIGINT,1000", "1,BINARY,40"})
  void theWriterHoldsABoundedPartOfAFile(int count, Scalar type, int rowsPerBatch) {
    List<Column> columns = keyAnd(count, type);

    TestFile.create(
        directory,
        output -> {
          RowSetWriter writer = new RowSetWriter(output, columns, List.of(0));
          long given = 0;
          for (long key = 0; given < 90 << 20; key += rowsPerBatch) {
            Batch batch = randomRows(columns, key, rowsPerBatch);
            writer.write(batch);
            given += batch.byteSize();
            assertThat(given - output.position()).isLessThan(72 << 20);
          }
          long estimate = writer.estimatedBytes();
          RowSetWriter.Summary summary = writer.finish();
          assertThat(estimate).isBetween(summary.bytes() * 8 / 10, summary.bytes() * 11 / 10);
          return summary;
        });
  }

  @Test
  void aScanHoldsFewLargeCellsAtATime() {
    List<Column> columns = keyAnd(1, Scalar.BINARY);
    try (ParquetFile file =
        ParquetFile.open(TestFile.write(directory, columns, randomRows(columns, 0, 100)).slice())) {
      FileScan scan = file.scan(columns, Condition.TRUE, new RoaringBitmap());
      int rows = 0;
      for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
        assertThat(batch.byteSize()).isLessThan(600 << 10);
        rows += batch.size();
      }
      assertThat(rows).isEqualTo(100);
    }
  }

  @Test
  void aScanOfASmallFileIsOneRequest() {
    List<Column> columns = keyAnd(15, Scalar.BIGINT);
    try (ParquetFile file =
        openCounting(TestFile.write(directory, columns, randomRows(columns, 0, 5000)))) {
      assertThat(Cells.positions(file.scan(columns, Condition.TRUE, new RoaringBitmap())))
          .hasSize(5000);
      assertThat(requests).isEqualTo(1);
    }
  }

  @Test
  void neighbouringPagesShareARequest() {
    List<Column> columns = keyAnd(3, Scalar.BIGINT);
    try (ParquetFile file =
        openCounting(
            TestFile.write(directory, columns, randomRows(columns, 0, 30 * PageSizes.MAX_ROWS)))) {
      FileScan scan = file.scan(columns, Condition.TRUE, new RoaringBitmap());
      Cells.positions(scan);

      assertThat(scan.pagesRead()).isEqualTo(4 * 30);
      assertThat(requests).isLessThanOrEqualTo(3 * 4);
    }
  }

  @Test
  void pagesThatWereScannedTwiceComeFromMemory() {
    RandomRows random = new RandomRows(1);
    List<Column> columns = random.columns(3);
    Batch rows = random.rows(columns, 3 * PageSizes.MAX_ROWS);
    FileSlice slice = counting(TestFile.write(directory, columns, rows));
    for (int scan = 1; scan <= 3; scan++) {
      try (ParquetFile file = ParquetFile.open(slice)) {
        requests = 0;
        Cells.assertSameRows(
            Cells.rows(file.scan(columns, Condition.TRUE, new RoaringBitmap())), Cells.rows(rows));

        assertThat(requests == 0).as("scan %d reads nothing", scan).isEqualTo(scan == 3);
      }
    }
  }

  @Test
  void scatteredRowsCostOnlyTheirOwnPages() {
    List<Column> columns = keyAnd(3, Scalar.BIGINT);
    try (ParquetFile file =
        openCounting(
            TestFile.write(directory, columns, randomRows(columns, 0, 30 * PageSizes.MAX_ROWS)))) {
      RowReader reader = file.reader(columns.subList(1, 3));
      reader.readRows(new int[] {5, 6, 50_000}, 0, 3, Batch.of(columns.subList(1, 3), 3));

      assertThat(reader.pagesRead()).isEqualTo(2 * 2);
      assertThat(requests).isEqualTo(2 * 2);
    }
  }

  private ParquetFile openCounting(TestFile file) {
    return ParquetFile.open(counting(file));
  }

  /** Counts the reads after the file's index is cached. */
  private FileSlice counting(TestFile file) {
    FileSlice slice = file.slice();
    ParquetFile.open(slice).close();
    InvocationHandler counting =
        (proxy, method, arguments) -> {
          Object result = method.invoke(slice.store(), arguments);
          return result instanceof Input input ? new CountingInput(input) : result;
        };
    FileStore store =
        (FileStore)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {FileStore.class}, counting);
    return new FileSlice(store, slice.path(), 0, slice.length());
  }

  private final class CountingInput implements Input {
    private final Input input;

    CountingInput(Input input) {
      this.input = input;
    }

    @Override
    public void readFully(long position, byte[] into, int offset, int length) {
      requests++;
      input.readFully(position, into, offset, length);
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
