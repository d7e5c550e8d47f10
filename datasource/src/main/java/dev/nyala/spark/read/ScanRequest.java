package dev.nyala.spark.read;

import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * What Spark has pushed into a scan. Two requests for one version of a table give the same rows.
 *
 * @param pushed the predicates behind the filter, for people
 * @param splitBytes 0 for one partition per tablet
 * @param limit how many rows of each partition are enough
 */
record ScanRequest(
    List<Column> columns,
    Filter filter,
    List<String> pushed,
    long splitBytes,
    long limit,
    boolean inKeyOrder) {
  static final long NO_LIMIT = Long.MAX_VALUE;

  boolean isFiltered() {
    return !filter.equals(Filter.ALL);
  }

  /** The partitions that read the plan's tablets. */
  List<TabletPartition> partitions(ScanPlan plan) {
    List<TabletPartition> partitions = new ArrayList<>();
    long rows = 0;
    for (TabletScan scan : plan.scans()) {
      if (rows >= limit && !inKeyOrder && !isFiltered()) {
        break;
      }
      rows += scan.rows();
      for (TabletScan part : splitBytes == 0 ? List.of(scan) : scan.split(splitBytes)) {
        partitions.add(new TabletPartition(part, inKeyOrder, limit));
      }
    }
    return partitions;
  }
}
