package dev.nyala.internal.parquet;

import static dev.nyala.internal.parquet.Cells.assertSameRows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import dev.nyala.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

class FileScanTest {
  private static final int PAGE = PageSizes.MAX_ROWS;

  @TempDir Path directory;

  private static Condition bind(Filter filter, List<Column> columns) {
    return Condition.bind(filter, new Schema(columns, List.of(0), false));
  }

  private static List<Column> keyAnd(ColumnType type) {
    return List.of(RandomRows.KEY, Column.of("v", type).withId(1));
  }

  private TestFile write(ColumnType type, int rows, IntFunction<?> value) {
    return TestFile.write(
        directory,
        keyAnd(type),
        Cells.batch(keyAnd(type), rows, row -> Arrays.asList((long) row, value.apply(row))));
  }

  private static List<Integer> matches(TestFile written, ColumnType type, Filter filter) {
    try (ParquetFile file = written.open()) {
      return Cells.positions(file.scan(List.of(), bind(filter, keyAnd(type)), new RoaringBitmap()));
    }
  }

  private static List<Integer> where(int rows, IntPredicate test) {
    return IntStream.range(0, rows).filter(test).boxed().toList();
  }

  @ParameterizedTest(name = "seed {0}, mostly dead: {1}")
  @CsvSource({"1, false", "2, false", "3, false", "4, true"})
  void aScanKeepsTheRowsThatTheConditionKeepsInMemory(long seed, boolean mostlyDead) {
    RandomRows generator = new RandomRows(seed);
    List<Column> columns = generator.columns(2);
    Batch rows = generator.rows(columns, 5 * PAGE + 77);
    Random random = new Random(seed);
    RoaringBitmap dead = RoaringBitmap.bitmapOf(random.ints(500, 0, rows.size()).toArray());
    dead.add(PAGE - 5L, 2L * PAGE + 5);
    dead.flip(0L, mostlyDead ? rows.size() : 0);

    try (ParquetFile file = TestFile.write(directory, columns, rows).open()) {
      for (int round = 0; round < 80; round++) {
        Filter filter = randomFilter(columns, rows, random, 2);
        Condition condition = bind(filter, columns);
        int[] shown = random.ints(2, 0, columns.size()).toArray();
        List<Column> projection = Arrays.stream(shown).mapToObj(columns::get).toList();
        int[] live = IntStream.range(0, rows.size()).filter(row -> !dead.contains(row)).toArray();
        int count = condition.retain(column -> rows.vector(column.id()), live, live.length);
        Batch expected = Batch.of(projection, count);
        expected.appendRows(rows.select(shown), live, 0, count);

        assertThat(Cells.positions(file.scan(List.of(), condition, dead)))
            .as("%s", filter)
            .isEqualTo(Arrays.stream(live, 0, count).boxed().toList());
        assertSameRows(Cells.rows(file.scan(projection, condition, dead)), Cells.rows(expected));
      }
    }
  }

  private static Filter randomFilter(List<Column> columns, Batch rows, Random random, int depth) {
    int kind = random.nextInt(depth == 0 ? 1 : 4);
    if (kind > 0) {
      Filter first = randomFilter(columns, rows, random, depth - 1);
      Filter second = randomFilter(columns, rows, random, depth - 1);
      return List.of(Filter.not(first), Filter.and(first, second), Filter.or(first, second))
          .get(kind - 1);
    }
    Column column = columns.get(random.nextInt(columns.size()));
    int row = random.nextInt(rows.size());
    if (column.type().isNested() || rows.vector(column.id()).isNull(row)) {
      return Filter.isNull(column.name());
    }
    Object value = Values.get(rows.vector(column.id()), column.type(), row);
    return new Filter.Compare(
        column.name(), List.of(Filter.Comparison.values()).get(random.nextInt(5)), value);
  }

  @Test
  void onlyPagesThatCanMatchAreRead() {
    List<Column> columns = keyAnd(Scalar.BIGINT);
    try (ParquetFile file = write(Scalar.BIGINT, 20 * PAGE, row -> row * 7919L % 100_003).open()) {
      FileScan byKey =
          file.scan(columns, bind(Filter.equal("k", 9000L), columns), new RoaringBitmap());
      FileScan byValue =
          file.scan(columns, bind(Filter.equal("v", 7919L * 5), columns), new RoaringBitmap());
      FileScan count =
          file.scan(List.of(), bind(Filter.atLeast("k", 10L), columns), new RoaringBitmap());

      assertThat(Cells.positions(byKey)).containsExactly(9000);
      assertThat(byKey.pagesRead()).isEqualTo(2);
      assertThat(Cells.positions(byValue)).containsExactly(5);
      assertThat(byValue.pagesRead()).as("every page of v, and one of k").isEqualTo(21);
      assertThat(Cells.positions(count)).hasSize(20 * PAGE - 10);
      assertThat(count.pagesRead()).as("the page that matches in part").isEqualTo(1);
    }
  }

  @Test
  void rowsFollowWholeRowGroupsThatAreDeadOrFilteredOut() throws IOException {
    int rows = (2 << 20) + 10;
    List<Column> columns = keyAnd(Scalar.INT);
    Batch batch = Batch.of(columns, rows);
    for (int row = 0; row < rows; row++) {
      ((LongVector) batch.vector(0)).add(row);
      // Statistics cannot rule out 5, which only the last row has.
      ((LongVector) batch.vector(1)).add(row == rows - 1 ? 5 : row % 2 * 1000);
    }
    batch.setSize(rows);
    TestFile written = TestFile.write(directory, columns, batch);

    try (ParquetFile file = written.open();
        var reference = ParquetJava.open(written.path())) {
      assertThat(reference.getRowGroups()).hasSize(3);
      List<List<Object>> last = List.of(List.of(rows - 1L, 5L));
      assertThat(
              Cells.rows(
                  file.scan(columns, Condition.TRUE, RoaringBitmap.bitmapOfRange(0, rows - 1L))))
          .isEqualTo(last);
      assertThat(
              Cells.rows(
                  file.scan(columns, bind(Filter.equal("v", 5), columns), new RoaringBitmap())))
          .isEqualTo(last);
      List<Column> wider = keyAnd(Scalar.BIGINT);
      try (ParquetFile copy =
          TestFile.create(directory, output -> file.copyTo(output, wider)).open()) {
        assertThat(
                Cells.rows(
                    copy.scan(wider, bind(Filter.equal("v", 5L), wider), new RoaringBitmap())))
            .isEqualTo(last);
      }
    }
  }

  @ParameterizedTest(name = "{0} rows of each value")
  @ValueSource(ints = {1, PAGE})
  void nanAndZeroCompareAsInSpark(int run) {
    List<Double> values = Arrays.asList(-0.0, 1.0, Double.NaN, null);
    TestFile together = write(Scalar.DOUBLE, 4 * run, row -> values.get(row / run));
    List<TestFile> apart =
        values.stream().map(value -> write(Scalar.DOUBLE, run, row -> value)).toList();
    Map<Filter, Integer> matching =
        Map.of(
            Filter.equal("v", 0.0),
            0,
            Filter.atMost("v", -0.0),
            0,
            Filter.equal("v", Double.NaN),
            2,
            Filter.greater("v", 1e308),
            2,
            Filter.isNull("v"),
            3);

    matching.forEach(
        (filter, index) -> {
          assertThat(matches(together, Scalar.DOUBLE, filter))
              .as("%s", filter)
              .isEqualTo(where(4 * run, row -> row / run == index));
          for (int i = 0; i < apart.size(); i++) {
            assertThat(matches(apart.get(i), Scalar.DOUBLE, filter))
                .as("%s", filter)
                .hasSize(i == index ? run : 0);
          }
        });
  }

  @Test
  void textIsBoundedInUtf8OrderWhereverItIsCut() {
    String privateUse = Character.toString(0xE000);
    String supplementary = Character.toString(0x10000);
    TestFile ordered = write(Scalar.STRING, 2, row -> row == 0 ? privateUse : supplementary);
    assertThat(matches(ordered, Scalar.STRING, Filter.greater("v", privateUse))).containsExactly(1);
    assertThat(matches(ordered, Scalar.STRING, Filter.less("v", supplementary))).containsExactly(0);

    for (int prefix = 59; prefix <= 65; prefix++) {
      for (String tail :
          List.of("😀😀", Character.toString(0x10FFFF).repeat(2), "\u007f".repeat(8))) {
        String text = "a".repeat(prefix) + tail;
        TestFile file = write(Scalar.STRING, 1, row -> text);
        assertThat(matches(file, Scalar.STRING, Filter.equal("v", text))).containsExactly(0);
        assertThat(matches(file, Scalar.STRING, Filter.greater("v", text))).isEmpty();
        assertThat(matches(file, Scalar.STRING, Filter.less("v", text))).isEmpty();
      }
    }
  }

  @Test
  void filtersSeeWidenedAndAddedColumns() {
    TestFile file =
        write(new ColumnType.Decimal(9, 0), 3 * PAGE, row -> BigDecimal.valueOf(row - 5000));
    List<Column> columns = new ArrayList<>(keyAnd(new ColumnType.Decimal(30, 0)));
    columns.add(Column.of("added", Scalar.INT).withId(2).withInitialDefault(7));
    Filter negative = Filter.less("v", BigDecimal.ZERO);

    try (ParquetFile open = file.open()) {
      Function<Filter, List<Integer>> scan =
          filter -> Cells.positions(open.scan(columns, bind(filter, columns), new RoaringBitmap()));
      assertThat(scan.apply(Filter.and(negative, Filter.equal("added", 7))))
          .isEqualTo(where(5000, row -> true));
      assertThat(scan.apply(Filter.and(negative, Filter.isNull("added")))).isEmpty();
    }
  }
}
