package dev.nyala.benchmarks;

import java.util.DoubleSummaryStatistics;
import java.util.List;

/** The samples of one step. */
record Measurement(Kind kind, List<Double> samples) {
  /** A unit, and the average that suits it. */
  enum Kind {
    /** Seconds; the median. */
    READ("s"),
    /** Seconds; the mean, so that a write that compacts counts in full. */
    WRITE("s"),
    SIZE("MB"),
    /** The median; more is better. */
    THROUGHPUT("op/s");

    final String unit;

    Kind(String unit) {
      this.unit = unit;
    }
  }

  double value() {
    if (kind == Kind.WRITE) {
      return statistics().getAverage();
    }
    List<Double> sorted = samples.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Half of the distance between the extremes, as a share of the value. */
  double spread() {
    return (statistics().getMax() - statistics().getMin()) / 2 / value();
  }

  /** How many times better this is than the other. */
  double timesBetterThan(Measurement other) {
    return kind == Kind.THROUGHPUT ? value() / other.value() : other.value() / value();
  }

  private DoubleSummaryStatistics statistics() {
    return samples.stream().mapToDouble(Double::doubleValue).summaryStatistics();
  }
}
