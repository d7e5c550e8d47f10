package dev.nyala.internal.parquet;

import static dev.nyala.internal.parquet.Cells.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class RoundTripTest {
  @TempDir Path directory;

  @ParameterizedTest(name = "seed {0}, {1} rows")
  @CsvSource({
    "1,0",
    "2,1",
    "3,7",
    "4,17",
    "5,258",
    "6,4096",
    "7,4097",
    "8,9000",
    "9,13000",
    "10,21000"
  })
  void bothReadersGetWhatWasWritten(long seed, int count) throws IOException {
    RandomRows random = new RandomRows(seed);
    List<Column> columns = random.columns(5);
    Batch rows = random.rows(columns, count);

    TestFile file = TestFile.write(directory, columns, cut(rows, columns, new Random(seed)));

    List<List<Object>> expected = Cells.rows(rows);
    assertSameRows(file.rows(columns), expected);
    assertSameRows(ParquetJava.rows(file.path()), expected);
    assertThat(file.summary().rows()).isEqualTo(count);
    assertThat(file.summary().bytes()).isEqualTo(Files.size(file.path()));
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void rowsAreReadByPosition(long seed) {
    RandomRows random = new RandomRows(seed);
    List<Column> columns = random.columns(3);
    Batch rows = random.rows(columns, 13_000);
    Random picks = new Random(seed);

    try (ParquetFile file = TestFile.write(directory, columns, rows).open()) {
      RowReader reader = file.reader(columns);
      for (int count : new int[] {1, 3, 2000, 1, 20, 1, 500, 20}) {
        int[] positions = picks.ints(count + 1, 0, rows.size()).sorted().toArray();
        Batch actual = Batch.of(columns, 0);
        reader.readRows(positions, 1, count + 1, actual);

        Batch expected = Batch.of(columns, 0);
        expected.appendRows(rows, positions, 1, count + 1);

        assertSameRows(Cells.rows(actual), Cells.rows(expected));
      }
    }
  }

  @Test
  void longValuesThatSkipTheWaitStayWithTheirRows() throws IOException {
    List<Column> columns =
        List.of(
            RandomRows.KEY,
            Column.of("often_long", Scalar.STRING).withId(1),
            Column.of("n", Scalar.INT).withId(2),
            Column.of("seldom_long", Scalar.STRING).withId(3));
    Batch all = Batch.of(columns, 0);
    List<Batch> batches = new ArrayList<>();
    for (int rows : new int[] {300, 300, 5, 300, 3500, 300, 4096, 300, 1}) {
      int first = all.size();
      Batch batch =
          Cells.batch(
              columns,
              rows,
              row ->
                  Arrays.asList(
                      (long) first + row,
                      row % 9 == 1 ? null : (first + row + " ").repeat(rows == 3500 ? 1 : 700),
                      row,
                      (first + row + "-").repeat(first == 300 || first == 0 ? 800 : 1)));
      batches.add(batch);
      all.appendRange(batch, 0, rows);
    }

    TestFile file = TestFile.write(directory, columns, batches.toArray(Batch[]::new));

    assertSameRows(file.rows(columns), Cells.rows(all));
    assertSameRows(ParquetJava.rows(file.path()), Cells.rows(all));
  }

  @Test
  void scannedBatchesCanBeWrittenAgain() {
    RandomRows random = new RandomRows(11);
    List<Column> columns = random.columns(3);
    Batch rows = random.rows(columns, 13_000);

    try (ParquetFile source = TestFile.write(directory, columns, rows).open()) {
      TestFile rewritten =
          TestFile.create(
              directory,
              output -> {
                RowSetWriter writer = new RowSetWriter(output, columns, List.of(0));
                FileScan scan = source.scan(columns, Condition.TRUE, new RoaringBitmap());
                for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
                  writer.write(batch);
                }
                return writer.finish();
              });

      assertSameRows(rewritten.rows(columns), Cells.rows(rows));
    }
  }

  @Test
  void filesLieEndToEndInOneOutput() {
    RandomRows random = new RandomRows(1);
    List<Column> columns = random.columns(1);
    Batch rows = random.rows(columns, 5000);
    long[] start = new long[1];

    TestFile spill =
        TestFile.create(
            directory,
            output -> {
              RowSetWriter.Summary second = null;
              for (int i = 0; i < 3; i++) {
                start[0] = i == 1 ? output.position() : start[0];
                RowSetWriter writer = new RowSetWriter(output, columns, List.of());
                writer.write(i == 1 ? rows : random.rows(columns, 10));
                RowSetWriter.Summary summary = writer.finish();
                second = i == 1 ? summary : second;
              }
              return second;
            });

    FileSlice slice =
        new FileSlice(
            spill.slice().store(), spill.slice().path(), start[0], spill.summary().bytes());
    assertSameRows(
        new TestFile(spill.path(), slice, spill.summary()).rows(columns), Cells.rows(rows));
  }

  @Test
  void columnsAreMatchedByIdAndWidened() {
    List<ColumnType> narrow =
        List.of(
            Scalar.TINYINT,
            Scalar.FLOAT,
            new ColumnType.Decimal(5, 2),
            new ColumnType.Decimal(18, 2));
    List<ColumnType> wide =
        List.of(
            Scalar.BIGINT,
            Scalar.DOUBLE,
            new ColumnType.Decimal(19, 2),
            new ColumnType.Decimal(38, 2));
    List<Column> stored = new ArrayList<>(List.of(RandomRows.KEY));
    List<Column> current = new ArrayList<>(List.of(RandomRows.KEY.withName("renamed")));
    for (int i = 0; i < narrow.size(); i++) {
      stored.add(Column.of("old" + i, narrow.get(i)).withId(i + 1).withNullable(i >= 2));
      current.add(Column.of("new" + i, wide.get(i)).withId(i + 1));
    }
    stored.add(Column.of("dropped", Scalar.INT).withId(5));
    current.add(Column.of("dropped", Scalar.STRING).withId(6).withInitialDefault("added"));
    current.add(Column.of("later", new ColumnType.ArrayOf(Scalar.INT)).withId(7));
    IntFunction<BigDecimal> few =
        row -> row % 9 == 0 ? null : BigDecimal.valueOf(row % 5 * 1000 - 2000, 2);
    IntFunction<BigDecimal> many =
        row -> row % 7 == 0 ? null : BigDecimal.valueOf(row * 1_000_000_007L - 99, 2);
    TestFile file =
        TestFile.write(
            directory,
            stored,
            Cells.batch(
                stored,
                5000,
                row ->
                    Arrays.asList(
                        (long) row, (byte) row, row / 3f, few.apply(row), many.apply(row), row)));

    List<List<Object>> expected =
        Cells.rows(
            Cells.batch(
                current,
                5000,
                row ->
                    Arrays.asList(
                        (long) row,
                        (long) (byte) row,
                        (double) (row / 3f),
                        few.apply(row),
                        many.apply(row),
                        "added",
                        null)));
    assertSameRows(file.rows(current), expected);
    try (ParquetFile source = file.open()) {
      assertSameRows(
          TestFile.create(directory, output -> source.copyTo(output, current)).rows(current),
          expected);
    }
  }

  @Test
  void aCopyIsARowSetWithTheGivenColumns() throws IOException {
    RandomRows random = new RandomRows(3);
    List<Column> stored = random.columns(3);
    Batch rows = random.rows(stored, 9000);
    int[] kept =
        IntStream.range(0, stored.size())
            .map(i -> stored.size() - 1 - i)
            .filter(i -> i != 4)
            .toArray();
    List<Column> current =
        Arrays.stream(kept)
            .mapToObj(i -> stored.get(i).withName("n" + i).withNullable(i > 0))
            .toList();
    TestFile original = TestFile.write(directory, stored, rows);

    TestFile copy;
    try (ParquetFile source = original.open()) {
      copy = TestFile.create(directory, output -> source.copyTo(output, current));
    }

    assertSameRows(ParquetJava.rows(copy.path()), Cells.rows(rows.select(kept)));
    assertThat(copy.summary().maxKey()).isEqualTo(original.summary().maxKey());
    try (ParquetFileReader reader = ParquetJava.open(copy.path());
        ParquetFile file = copy.open()) {
      assertThat(
              reader.getFileMetaData().getSchema().getFields().stream()
                  .map(field -> field.getName() + field.getId()))
          .containsExactlyElementsOf(
              current.stream().map(column -> column.name() + column.id()).toList());
      file.verify();
      BytesVector keys = new BytesVector(1);
      keys.add(copy.summary().maxKey().toArray());
      int[] found = new int[1];
      file.keyFinder(List.of(RandomRows.KEY)).find(keys, 0, 1, found);
      assertThat(found).containsExactly(8999);
    }
  }

  @Test
  void aColumnReadsAsNullableOrNotHoweverItIsStored() {
    List<Column> stored = List.of(RandomRows.KEY, Column.of("v", Scalar.INT).withId(1));
    Batch rows = Cells.batch(stored, 100, row -> List.of((long) row, row));

    List<Column> flipped =
        stored.stream().map(column -> column.withNullable(!column.nullable())).toList();

    assertSameRows(TestFile.write(directory, stored, rows).rows(flipped), Cells.rows(rows));
  }

  @Test
  void aNullInARequiredColumnIsRefused() {
    List<Column> columns =
        List.of(RandomRows.KEY, Column.of("v", Scalar.INT).withId(1).withNullable(false));
    Batch rows = Cells.batch(columns, 1, row -> Arrays.asList(1L, null));

    assertThatThrownBy(() -> TestFile.write(directory, columns, rows))
        .hasMessageContaining("NOT NULL");
  }

  @Test
  void largeCellsComeInBatchesOfBoundedSize() {
    String cell = "x".repeat(64 << 10);
    List<Column> columns = List.of(RandomRows.KEY, Column.of("v", Scalar.STRING).withId(1));
    TestFile written =
        TestFile.write(
            directory, columns, Cells.batch(columns, 600, row -> List.of((long) row, row + cell)));

    Column added = Column.of("added", Scalar.STRING).withId(2).withInitialDefault(cell);
    try (ParquetFile file = written.open()) {
      for (Column column : List.of(columns.get(1), added)) {
        FileScan scan = file.scan(List.of(column), Condition.TRUE, new RoaringBitmap());
        int rows = 0;
        for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
          assertThat(batch.byteSize()).isLessThan(5 << 20);
          rows += batch.size();
        }
        assertThat(rows).isEqualTo(600);
      }
    }
  }

  private static Batch[] cut(Batch rows, List<Column> columns, Random random) {
    List<Batch> parts = new ArrayList<>();
    for (int from = 0; from < rows.size(); ) {
      int count = Math.min(rows.size() - from, 1 + random.nextInt(10_000));
      Batch part = Batch.of(columns, count);
      part.appendRange(rows, from, count);
      parts.add(part);
      from += count;
    }
    return parts.toArray(Batch[]::new);
  }
}
