package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Remembers the group of each combination of dictionary entries, so that rows need no hashing. */
final class DictionaryGroups {
  private static final int MAX_COMBINATIONS = 1 << 14;

  private List<BytesVector> dictionaries = List.of();

  /** A group's number plus one, or zero. */
  private int[] known = new int[0];

  private int[] combinations = new int[0];
  private boolean applies;

  /** Fills in the rows' groups, and returns whether all of them were known. */
  boolean recall(Batch values, int[] groupOfRow) {
    applies = combine(values);
    if (!applies) {
      return false;
    }
    int signs = 0;
    for (int row = 0; row < values.size(); row++) {
      groupOfRow[row] = known[combinations[row]] - 1;
      signs |= groupOfRow[row];
    }
    return signs >= 0;
  }

  /** Takes the groups of the batch that was last recalled. */
  void learn(int[] groupOfRow, int size) {
    for (int row = 0; applies && row < size; row++) {
      known[combinations[row]] = groupOfRow[row] + 1;
    }
  }

  private boolean combine(Batch values) {
    List<BytesVector> current = new ArrayList<>();
    long count = 1;
    for (int column = 0; column < values.width(); column++) {
      BytesVector dictionary =
          values.vector(column) instanceof BytesVector bytes ? bytes.dictionary() : null;
      if (dictionary == null || count * dictionary.size() > MAX_COMBINATIONS) {
        return false;
      }
      count *= dictionary.size();
      current.add(dictionary);
    }
    if (!current.equals(dictionaries)) {
      dictionaries = current;
      known = new int[(int) count];
    }
    combinations = combinations.length < values.size() ? new int[values.size()] : combinations;
    Arrays.fill(combinations, 0);
    for (int column = 0; column < values.width(); column++) {
      int[] entries = ((BytesVector) values.vector(column)).codes();
      int radix = current.get(column).size();
      for (int row = 0; row < values.size(); row++) {
        combinations[row] = combinations[row] * radix + entries[row];
      }
    }
    return true;
  }
}
