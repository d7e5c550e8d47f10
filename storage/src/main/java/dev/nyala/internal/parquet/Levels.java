package dev.nyala.internal.parquet;

import java.util.Arrays;

/** The repetition and definition levels of one leaf's page. Not thread-safe. */
final class Levels {
  int[] repetitions = new int[0];
  int[] definitions = new int[0];
  int count;

  /** Makes room for this many entries, keeping those that there are. */
  void reserve(int entries) {
    if (entries > definitions.length) {
      int length = Math.max(entries, 2 * definitions.length);
      repetitions = Arrays.copyOf(repetitions, length);
      definitions = Arrays.copyOf(definitions, length);
    }
  }

  void add(int repetition, int definition) {
    reserve(count + 1);
    repetitions[count] = repetition;
    definitions[count++] = definition;
  }
}
