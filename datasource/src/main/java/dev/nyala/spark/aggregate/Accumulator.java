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
  abstract void add(Evaluator batch, Runs runs);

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
    void add(Evaluator batch, Runs runs) {
      for (int run = 0; run < runs.count; run++) {
        counts[runs.groups[run]] += runs.starts[run + 1] - runs.starts[run];
      }
      // Spark computes what it counts, so an overflow is an error here too.
      if (!(term instanceof Term.Input) && batch.longs(term) == null) {
        Arrays.stream(runs.rows, 0, runs.starts[runs.count]).forEach(row -> batch.exact(term, row));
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
    void add(Evaluator batch, Runs runs) {
      long[] values = Objects.requireNonNull(batch.longs(term));
      int[] rows = runs.rows;
      for (int run = 0; run < runs.count; run++) {
        double sum = 0;
        for (int i = runs.starts[run], end = runs.starts[run + 1]; i < end; i++) {
          sum += Double.longBitsToDouble(values[rows[i]]);
        }
        sums[runs.groups[run]] += sum;
        present[runs.groups[run]] = true;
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
