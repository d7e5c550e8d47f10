package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Vector;
import java.util.stream.IntStream;

/**
 * Rows of a batch, in runs that each belong to one group. An aggregate of a run stays in a
 * register, which is several times faster than updating its group's state row by row.
 */
final class Runs {
  /** With more groups, sorting a batch by group gives runs too short to repay it. */
  private static final int MAX_SORTED_GROUPS = 256;

  int[] rows = new int[0];

  /** Run i is of groups[i], and spans rows[starts[i]] up to rows[starts[i + 1]]. */
  int[] groups = new int[0];

  int[] starts = new int[1];
  int count;

  private void reserve(int size) {
    if (rows.length < size) {
      rows = IntStream.range(0, size).toArray();
      groups = new int[size];
      starts = new int[size + 1];
    }
    count = 0;
  }

  /** Becomes all rows of a batch that has one group. Such runs are never rearranged. */
  void ofOneGroup(int size) {
    reserve(size);
    addRun(0, size);
  }

  /** Becomes all rows of a batch. Those of a group keep their order. */
  void of(int[] groupOfRow, int size, int groupCount) {
    reserve(size);
    if (groupCount > MAX_SORTED_GROUPS) {
      for (int row = 0; row < size; row++) {
        rows[row] = row;
        if (row + 1 == size || groupOfRow[row] != groupOfRow[row + 1]) {
          addRun(groupOfRow[row], row + 1);
        }
      }
      return;
    }
    int[] next = new int[groupCount];
    for (int row = 0; row < size; row++) {
      next[groupOfRow[row]]++;
    }
    for (int group = 0; group < groupCount; group++) {
      int length = next[group];
      next[group] = starts[count];
      addRun(group, starts[count] + length);
    }
    for (int row = 0; row < size; row++) {
      rows[next[groupOfRow[row]]++] = row;
    }
  }

  /** Becomes those rows of other runs, or of itself, in which the vector is not null. */
  void ofNonNull(Runs source, Vector vector) {
    int runs = source.count;
    reserve(source.rows.length);
    int kept = 0;
    for (int run = 0, i = 0; run < runs; run++) {
      for (int end = source.starts[run + 1]; i < end; i++) {
        int row = source.rows[i];
        rows[kept] = row;
        kept += vector.isNull(row) ? 0 : 1;
      }
      addRun(source.groups[run], kept);
    }
  }

  /** No run is empty. */
  private void addRun(int group, int end) {
    if (end > starts[count]) {
      groups[count] = group;
      starts[++count] = end;
    }
  }
}
