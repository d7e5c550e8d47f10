package dev.nyala.internal.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BytesVectorTest {
  private static BytesVector of(String... values) {
    BytesVector vector = new BytesVector(0);
    for (String value : values) {
      if (value == null) {
        vector.appendNull();
      } else {
        vector.add(value.getBytes(StandardCharsets.UTF_8));
      }
    }
    return vector;
  }

  private static List<String> strings(BytesVector vector) {
    return IntStream.range(0, vector.size())
        .mapToObj(
            row ->
                vector.isNull(row)
                    ? null
                    : new String(vector.get(row).toArray(), StandardCharsets.UTF_8))
        .toList();
  }

  @Test
  void rowsOfOneDictionaryKeepTheirCodes() {
    BytesVector dictionary = of("a", "bcd", null);
    BytesVector vector = new BytesVector(0);

    vector.appendCoded(dictionary, new int[] {9, 1, 0}, 1, 3);
    vector.appendCoded(dictionary, new int[] {2, 1}, 0, 2);

    assertThat(vector.dictionary()).isSameAs(dictionary);
    assertThat(vector.codes()).startsWith(1, 0, 2, 1);
    assertThat(strings(vector)).containsExactly("bcd", "a", null, "bcd");
    assertThat(vector.byteSize()).isEqualTo(of("bcd", "a", null, "bcd").byteSize());
  }

  @Test
  void copiesKeepTheCodesOfASharedDictionaryAsItGrows() {
    BytesVector dictionary = of("a", "bcd");
    dictionary.share();
    BytesVector first = new BytesVector(0);
    first.appendCoded(dictionary, new int[] {1, 0}, 0, 2);
    dictionary.add("e".repeat(100).getBytes(StandardCharsets.UTF_8));
    BytesVector second = new BytesVector(0);
    second.appendCoded(dictionary, new int[] {2}, 0, 1);

    BytesVector copy = new BytesVector(0);
    copy.appendRange(first, 1, 1);
    copy.appendRows(first, new int[] {0}, 0, 1);
    copy.appendMixed(new Vector[] {first, of(), second}, new int[] {2, 0}, new int[] {0, 1}, 0, 2);

    assertThat(copy.dictionary()).isSameAs(dictionary);
    copy.layEndToEnd();
    assertThat(copy.dictionary()).isNull();
    assertThat(strings(copy)).containsExactly("a", "bcd", "e".repeat(100), "a");
  }

  @Test
  void rowsCompareAsUnsignedBytes() {
    Random random = new Random(1);
    BytesVector rows = new BytesVector(0);
    for (int i = 0; i < 400; i++) {
      byte[] bytes = new byte[1 + random.nextInt(19)];
      bytes[random.nextInt(bytes.length)] = (byte) (64 * random.nextInt(4));
      rows.add(bytes);
    }

    for (int row = 0; row < rows.size(); row++) {
      for (int other = 0; other < rows.size(); other++) {
        assertThat(Integer.signum(rows.compare(row, rows, other)))
            .isEqualTo(Integer.signum(rows.get(row).compareTo(rows.get(other))));
      }
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void anyMixOfAppendsMatchesAList(long seed) {
    Random random = new Random(seed);
    List<BytesVector> dictionaries =
        List.of(of("", "x".repeat(16), "y".repeat(17), null), of("a", "bb", "z".repeat(15), "d"));
    dictionaries.get(0).share();
    BytesVector[] vectors = {new BytesVector(0), new BytesVector(0)};
    List<List<String>> models = List.of(new ArrayList<>(), new ArrayList<>());

    for (int step = 0; step < 2000; step++) {
      int target = random.nextInt(2);
      BytesVector vector = vectors[target];
      List<String> model = models.get(target);
      int kind = random.nextInt(7);
      BytesVector source =
          kind < 2 || vectors[1 - target].size() == 0
              ? dictionaries.get(random.nextInt(2))
              : vectors[1 - target];
      int[] rows = random.ints(1 + random.nextInt(5), 0, source.size()).toArray();
      switch (kind) {
        case 0, 1 -> vector.appendCoded(source, rows, 0, rows.length);
        case 2 -> vector.appendRows(source, rows, 0, rows.length);
        case 3 ->
            vector.appendMixed(new Vector[] {source}, new int[rows.length], rows, 0, rows.length);
        case 4 -> {
          rows = IntStream.range(rows[0], Math.min(source.size(), rows[0] + 5)).toArray();
          vector.appendRange(source, rows[0], rows.length);
        }
        default -> {
          rows = new int[0];
          vector.clear();
          model.clear();
        }
      }
      Arrays.stream(rows).mapToObj(strings(source)::get).forEach(model::add);

      assertThat(strings(vector)).as("step %d", step).isEqualTo(model);
      assertThat(vector.byteSize()).isEqualTo(of(model.toArray(String[]::new)).byteSize());
      assertThat(vector.hasNulls()).isEqualTo(model.contains(null));
    }
  }
}
