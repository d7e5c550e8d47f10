package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType.Scalar;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyFinderTest {
  private static final int ROWS = 20_000;
  private static final List<Column> KEY =
      List.of(
          Column.of("url", Scalar.STRING).withId(7).withNullable(false),
          Column.of("n", Scalar.INT).withId(2).withNullable(false));

  @TempDir Path directory;

  /** Ascends with the number. The file holds the keys of the even numbers from 0. */
  private static List<?> key(int number) {
    return List.of(
        "https://" + "long/".repeat(30) + (1_000_000 + Math.floorDiv(number, 14)),
        Math.floorMod(number, 14) - 5);
  }

  private static BytesVector encode(int[] numbers) {
    BytesVector keys = new BytesVector(numbers.length);
    new KeyCodec(KEY).encode(Cells.batch(KEY, numbers.length, row -> key(numbers[row])), keys);
    return keys;
  }

  private TestFile write(int rows) {
    return TestFile.write(
        directory,
        List.of(KEY.get(1), KEY.get(0)),
        List.of(7, 2),
        Cells.batch(KEY, rows, row -> key(2 * row)).select(new int[] {1, 0}));
  }

  @ParameterizedTest(name = "{0} rows")
  @ValueSource(ints = {0, 1, 2, 4097, ROWS})
  void findsExactlyTheStoredKeys(int rows) {
    Random random = new Random(rows);
    try (ParquetFile file = write(rows).open()) {
      for (double share : new double[] {1, 0.3, 0.01, 0.0005}) {
        int[] numbers =
            IntStream.range(-3, 2 * rows + 3)
                .filter(number -> number == -3 || random.nextDouble() < share)
                .toArray();
        int[] found = new int[numbers.length];
        found[0] = 77;

        file.keyFinder(KEY).find(encode(numbers), 1, numbers.length, found);

        int[] expected =
            Arrays.stream(numbers)
                .map(n -> n >= 0 && n < 2 * rows && n % 2 == 0 ? n / 2 : -1)
                .toArray();
        expected[0] = 77;
        assertThat(found).isEqualTo(expected);
      }
    }
  }

  @Test
  void aKeyCostsOnePageOfEachKeyColumnAndThenNone() {
    TestFile written = write(ROWS);
    BytesVector key = encode(new int[] {12_346});
    int[] found = new int[1];

    for (int pages : new int[] {2, 0}) {
      try (ParquetFile file = ParquetFile.open(written.slice())) {
        KeyFinder finder = file.keyFinder(KEY);
        finder.find(key, 0, 1, found);

        assertThat(found).containsExactly(6173);
        assertThat(finder.pagesRead()).isEqualTo(pages);
      }
    }
  }

  @Test
  void theSummaryHasTheFirstAndLastKey() {
    BytesVector ends = encode(new int[] {0, 2 * ROWS - 2});

    RowSetWriter.Summary summary = write(ROWS).summary();

    assertThat(List.of(summary.minKey(), summary.maxKey()))
        .containsExactly(ends.get(0), ends.get(1));
  }
}
