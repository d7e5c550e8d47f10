package dev.nyala.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.vector.BytesVector;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySortTest {
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void sortsAsAStableComparisonSortDoes(long seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 40; round++) {
      // Few letters, zeros among them, and a shared prefix make every kind of tie.
      int letters = 1 + random.nextInt(round % 2 == 0 ? 3 : 256);
      int shared = random.nextInt(30);
      int longest = 1 + random.nextInt(24);
      // Gaps leave few differing bits in a word, as small numbers in a compound key do.
      int gap = round % 4 < 2 ? 1 : 1 + random.nextInt(20);
      BytesVector keys = new BytesVector(0);
      for (int row = random.nextInt(3000); row > 0; row--) {
        byte[] key = new byte[shared + random.nextInt(longest * gap + 1)];
        for (int i = shared; i < key.length; i += gap) {
          key[i] = (byte) (random.nextInt(letters) * 127);
        }
        keys.add(key);
      }
      int[] expected =
          IntStream.range(0, keys.size())
              .boxed()
              .sorted((a, b) -> keys.compare(a, keys, b))
              .mapToInt(row -> row)
              .toArray();

      KeySort.Order order = KeySort.order(keys);
      assertThat(IntStream.range(0, keys.size()).map(order::row).toArray()).isEqualTo(expected);
      assertThat(order.distinct())
          .isEqualTo(
              IntStream.range(0, keys.size()).mapToObj(keys::get).distinct().count()
                  == keys.size());

      BytesVector unique = new BytesVector(0);
      IntStream.range(0, keys.size())
          .mapToObj(keys::get)
          .distinct()
          .forEach(key -> unique.add(key.toArray()));
      assertThat(KeySort.order(unique).distinct()).isTrue();
      if (unique.size() > 0) {
        unique.add(unique.get(random.nextInt(unique.size())).toArray());
        assertThat(KeySort.order(unique).distinct()).isFalse();
      }
    }
  }
}
