package dev.nyala.spark.read;

import dev.nyala.internal.scan.TabletScan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the tablets of a scan are shared out. Starting a task takes as long as aggregating a hundred
 * thousand rows, so small tablets go together. Work is counted in rows.
 */
record TaskShares(List<TabletPartition> tablets, int cores) {
  /** One task does this much sooner than Spark can run a further stage. */
  private static final long SMALL_WORK = 250_000;

  /** Above this, handing a tablet's rows from one stage to the next costs more than its task. */
  private static final long SMALL_TABLET_WORK = 100_000;

  private static final long TASK_WORK = 4_000_000;
  private static final int BYTES_PER_ROW = 64;
  private static final long FILE_WORK = 1000;

  boolean isSmall() {
    return areLocal() && work() <= SMALL_WORK;
  }

  /**
   * Whether the tablets are small, and no task would get far more than its share of them as they
   * lie.
   */
  boolean areSmallAndEven() {
    long count = tablets.size();
    int tasks = tasks();
    long work = work();
    return work < SMALL_TABLET_WORK * count
        && IntStream.range(0, tasks)
            .mapToObj(
                i -> tablets.subList((int) (i * count / tasks), (int) ((i + 1) * count / tasks)))
            .allMatch(share -> workOf(share) <= SMALL_WORK + 3 * work / (2L * tasks));
  }

  /** As many as keep the cores busy. */
  int tasks() {
    long rounds = (work() - 1) / (TASK_WORK * cores) + 1;
    return areLocal() ? (int) Math.min(tablets.size(), rounds * cores) : tablets.size();
  }

  /** A request to another machine takes longer than starting a task, so those wait side by side. */
  private boolean areLocal() {
    return tablets.stream().allMatch(tablet -> tablet.scan().files().directory().isLocal());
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
    return workOf(tablets);
  }

  private static long workOf(List<TabletPartition> share) {
    return share.stream().mapToLong(TaskShares::workOf).sum();
  }

  private static long workOf(TabletPartition tablet) {
    TabletScan scan = tablet.scan();
    return Math.max(scan.rows(), scan.bytes() / BYTES_PER_ROW) + FILE_WORK * scan.pieces().size();
  }
}
