package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Compression.Repeats;
import dev.nyala.internal.vector.BytesVector;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TextStorageTest {
  private final Random random = new Random(1);

  @Test
  void textWithRepeatsIsSearchedForThem() {
    String line = "{\"level\":\"info\",\"path\":\"/orders/%d\",\"status\":200}";

    assertThat(storageOf(() -> line.formatted(random.nextInt(1000))).repeats())
        .isEqualTo(Repeats.OF_TEXT);
  }

  @Test
  void randomTextIsNotSearchedAndGetsSmallPages() {
    assertThat(storageOf(() -> hex(2))).isEqualTo(new TextStorage(8 << 10, Repeats.NEARBY));
  }

  @Test
  void longValuesDoNotGetTheSmallestPages() {
    assertThat(storageOf(() -> hex(64)).pageBytes()).isEqualTo(32 << 10);
    assertThat(storageOf(() -> hex(256)).pageBytes()).isEqualTo(32 << 10);
  }

  private String hex(int words) {
    StringBuilder text = new StringBuilder();
    random.longs(words).forEach(word -> text.append(Long.toHexString(word)));
    return text.toString();
  }

  private static TextStorage storageOf(Supplier<String> value) {
    BytesVector strings = new BytesVector(0);
    while (strings.size() < PageSizes.MAX_ROWS && strings.byteSize() < 1 << 20) {
      strings.add(value.get().getBytes(StandardCharsets.UTF_8));
    }
    return TextStorage.of(strings, 0, strings.size(), new ByteSink());
  }
}
