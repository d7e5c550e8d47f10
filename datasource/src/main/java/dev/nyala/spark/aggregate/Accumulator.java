package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import java.util.Objects;

/**
 * One aggregate's state for every group. Spark narrows a partial sum to the type of its input, so a
 * group's state may need several rows: each call of {@link #emit} hands over what one row can hold.
 */
abstract sealed class Accumulator
    permits Accumulator.Counter, Accumulator.DoubleSum, ExactSum, Extreme {
  /** Makes room for that many groups. */
  abstract void reserve(int groups);

  /** Adds the rows of the evaluator's batch in which the term is not null. */
  abstract void add(Evaluator batch, Evaluator.Rows rows, int[] groupOfRow);

  /** Appends a partial result, and returns whether more of the group's state is left. */
  abstract boolean emit(int group, Vector into);

  /** The number of rows. */
  static final class Counter extends Accumulator {
    private final Term term;
    private long[] counts = new long[0];

    Counter(Term term) {
      this.term = term;
    }

    @Override
    void reserve(int groups) {
      counts = Arrays.copyOf(counts, groups);
    }

    @Override
    void add(Evaluator batch, Evaluator.Rows rows, int[] groupOfRow) {
      int[] selected = rows.rows();
      for (int i = 0; i < rows.count(); i++) {
        counts[groupOfRow[selected[i]]]++;
      }
      // Spark computes what it counts, so an overflow is an error here too.
      if (!(term instanceof Term.Input) && batch.longs(term) == null) {
        Arrays.stream(selected, 0, rows.count()).forEach(row -> batch.exact(term, row));
      }
    }

    @Override
    boolean emit(int group, Vector into) {
      ((LongVector) into).add(counts[group]);
      counts[group] = 0;
      return false;
    }
  }

  /** The sum of doubles. */
  static final class DoubleSum extends Accumulator {
    private final Term term;
    private double[] sums = new double[0];
    private boolean[] present = new boolean[0];

    DoubleSum(Term term) {
      this.term = term;
    }

    @Override
    void reserve(int groups) {
      sums = Arrays.copyOf(sums, groups);
      present = Arrays.copyOf(present, groups);
    }

    @Override
    void add(Evaluator batch, Evaluator.Rows rows, int[] groupOfRow) {
      long[] values = Objects.requireNonNull(batch.longs(term));
      int[] selected = rows.rows();
      for (int i = 0; i < rows.count(); i++) {
        int row = selected[i];
        int group = groupOfRow[row];
        sums[group] += Double.longBitsToDouble(values[row]);
        present[group] = true;
      }
    }

    @Override
    boolean emit(int group, Vector into) {
      if (present[group]) {
        ((LongVector) into).add(Double.doubleToRawLongBits(sums[group]));
      } else {
        into.appendNull();
      }
      present[group] = false;
      return false;
    }
  }
}
