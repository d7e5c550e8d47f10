package dev.nyala.internal.parquet;

/** The repetition and definition levels of one page of a leaf. */
final class Levels {
  int[] repetitions = new int[0];
  int[] definitions = new int[0];
  int count;

  /** Makes room for so many entries, which the caller fills. */
  void resize(int entries) {
    if (entries > definitions.length) {
      int length = Math.max(entries, 2 * definitions.length);
      repetitions = new int[length];
      definitions = new int[length];
    }
    count = entries;
  }
}
