package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The sum of integers or decimals. It never overflows: that is for Spark's final sum to find. */
final class ExactSum extends Accumulator {
  private final Term term;
  private final BigInteger min;
  private final BigInteger max;
  private long[] sums = new long[0];

  /** What the sums could not hold. */
  private @Nullable BigInteger[] excess = new BigInteger[0];

  private boolean[] present = new boolean[0];

  ExactSum(Term term) {
    this.term = term;
    this.min = Numbers.min(term.type());
    this.max = Numbers.max(term.type());
  }

  @Override
  void reserve(int groups) {
    sums = Arrays.copyOf(sums, groups);
    excess = Arrays.copyOf(excess, groups);
    present = Arrays.copyOf(present, groups);
  }

  @Override
  void add(Evaluator batch, Runs runs) {
    long[] values = batch.longs(term);
    for (int run = 0; run < runs.count; run++) {
      int group = runs.groups[run];
      present[group] = true;
      if (values != null) {
        addRun(group, values, runs.rows, runs.starts[run], runs.starts[run + 1]);
        continue;
      }
      for (int i = runs.starts[run]; i < runs.starts[run + 1]; i++) {
        addExcess(group, batch.exact(term, runs.rows[i]));
      }
    }
  }

  private void addRun(int group, long[] values, int[] rows, int from, int to) {
    long sum = sums[group];
    for (int i = from; i < to; i++) {
      long value = values[rows[i]];
      long next = sum + value;
      if (((sum ^ next) & (value ^ next)) < 0) {
        addExcess(group, BigInteger.valueOf(sum));
        next = value;
      }
      sum = next;
    }
    sums[group] = sum;
  }

  private void addExcess(int group, BigInteger value) {
    BigInteger before = excess[group];
    excess[group] = before == null ? value : before.add(value);
  }

  @Override
  boolean emit(int group, Vector into) {
    if (!present[group]) {
      into.appendNull();
      return false;
    }
    if (excess[group] == null && into instanceof LongVector longs) {
      long part = Math.max(min.longValue(), Math.min(max.longValue(), sums[group]));
      longs.add(part);
      sums[group] -= part;
    } else {
      BigInteger total =
          Objects.requireNonNullElse(excess[group], BigInteger.ZERO)
              .add(BigInteger.valueOf(sums[group]));
      BigInteger part = total.min(max).max(min);
      Numbers.append(into, part);
      sums[group] = 0;
      excess[group] = part.equals(total) ? null : total.subtract(part);
    }
    present[group] = sums[group] != 0 || excess[group] != null;
    return present[group];
  }
}
