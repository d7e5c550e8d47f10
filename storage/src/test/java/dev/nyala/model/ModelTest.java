package dev.nyala.model;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** For a long run, pass {@code -Dnyala.model.steps=1000000}. */
class ModelTest {
  private static final int STEPS_PER_HISTORY = 250;

  static LongStream seeds() {
    long first = Long.getLong("nyala.model.firstSeed", 0);
    return LongStream.range(
        first, first + Long.getLong("nyala.model.steps", 1000) / STEPS_PER_HISTORY);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyVersionAndChangeMatchesTheModel(long seed, @TempDir Path directory) {
    History history = new History(seed, directory);
    try {
      for (int step = 0; step < STEPS_PER_HISTORY; step++) {
        history.step();
      }
      history.checkEveryVersion();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "Seed %d failed after:%n%s".formatted(seed, String.join("\n", history.recentSteps())), e);
    }
  }
}
