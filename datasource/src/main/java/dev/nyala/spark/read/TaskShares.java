package dev.nyala.spark.read;

import dev.nyala.internal.scan.TabletScan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the tablets of a pushed aggregation are shared out. Starting a task takes as long as
 * aggregating a hundred thousand rows, so small tablets go together. Work is counted in rows.
 */
record TaskShares(List<TabletPartition> tablets, int cores) {
  /** One task does this much sooner than Spark can run a further stage. */
  private static final long SMALL_WORK = 250_000;

  private static final long TASK_WORK = 4_000_000;
  private static final int BYTES_PER_ROW = 64;
  private static final long LOCAL_FILE_WORK = 1000;

  /** Each request to another machine takes milliseconds, which tasks can wait for side by side. */
  private static final long REMOTE_FILE_WORK = 200_000;

  boolean isSmall() {
    return work() <= SMALL_WORK;
  }

  /**
   * As many as keep the cores busy. A task is sure to run near its files only if it has no others.
   */
  int tasks() {
    if (tablets.stream().anyMatch(tablet -> tablet.preferredLocations().length > 0)) {
      return tablets.size();
    }
    long rounds = (work() - 1) / (TASK_WORK * cores) + 1;
    return (int) Math.min(tablets.size(), rounds * cores);
  }

  /** Spark gives each task some neighbours, so this deals the tablets out from the largest down. */
  List<TabletPartition> inEvenOrder() {
    List<TabletPartition> largestFirst =
        tablets.stream()
            .sorted(Comparator.comparingLong((TabletPartition tablet) -> -workOf(tablet)))
            .toList();
    int tasks = tasks();
    return IntStream.range(0, tasks)
        .flatMap(
            task -> IntStream.iterate(task, rank -> rank < tablets.size(), rank -> rank + tasks))
        .mapToObj(largestFirst::get)
        .toList();
  }

  private long work() {
    return tablets.stream().mapToLong(TaskShares::workOf).sum();
  }

  private static long workOf(TabletPartition tablet) {
    TabletScan scan = tablet.scan();
    long fileWork = scan.files().directory().isLocal() ? LOCAL_FILE_WORK : REMOTE_FILE_WORK;
    return Math.max(scan.rows(), scan.bytes() / BYTES_PER_ROW) + fileWork * scan.pieces().size();
  }
}
