package dev.nyala.spark.read;

import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Column;
import dev.nyala.spark.convert.SparkTypes;
import java.util.List;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Statistics;

/** What a scan is expected to give. Spark picks its joins by this. */
record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {
  /** What Spark adds to each row when it sizes its own plans. */
  private static final int ROW_OVERHEAD = 8;

  /**
   * Filters count only as far as they prune files: too low a guess would broadcast a large table.
   */
  static Estimate of(Snapshot snapshot, ScanRequest request, ScanPlan plan) {
    long rows = plan.scans().stream().mapToLong(TabletScan::rows).sum();
    long stored = plan.scans().stream().mapToLong(TabletScan::bytes).sum();
    double share = (double) width(request.columns()) / width(snapshot.schema().columns());
    // Long text is wider than Spark assumes, and then the files tell more.
    long bytes = Math.max(rows * width(request.columns()), Math.round(stored * share));
    return new Estimate(OptionalLong.of(bytes), OptionalLong.of(rows));
  }

  private static int width(List<Column> columns) {
    return ROW_OVERHEAD + SparkTypes.schema(columns).defaultSize();
  }
}
