package dev.nyala.spark.read;

import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.read.HasPartitionKey;

/**
 * The hash levels that every tablet of a scan shares, and that Spark can reason about. Tables that
 * agree in them join with no shuffle.
 *
 * @param levels each level's column, by its place among the range's levels
 */
record Bucketing(Layout layout, List<HashLevel> hash, SortedMap<Integer, Column> levels) {
  static Optional<Bucketing> of(Snapshot snapshot, ScanRequest request, ScanPlan plan) {
    List<Column> columns = request.columns();
    if (!BucketJoins.areOnAndSafe()) {
      return Optional.empty();
    }
    List<List<HashLevel>> hashes =
        plan.scans().stream()
            .map(scan -> snapshot.layout().slotOf(scan.tablet()).range().hash())
            .distinct()
            .toList();
    if (hashes.size() != 1) {
      return Optional.empty();
    }
    List<HashLevel> hash = hashes.get(0);
    SortedMap<Integer, Column> levels = new TreeMap<>();
    for (int i = 0; i < hash.size(); i++) {
      List<Column> hashed = hash.get(i).columns(snapshot.schema());
      int place = Columns.place(hashed.get(0), columns);
      if (hashed.size() == 1 && hash.get(i).seed() == 0 && place >= 0) {
        levels.put(i, columns.get(place));
      }
    }
    return Optional.of(new Bucketing(snapshot.layout(), hash, levels))
        .filter(
            bucketing -> !levels.isEmpty() && bucketing.isWorthReporting(request.partitions(plan)));
  }

  /**
   * Spark reads all partitions of a bucket in one task. Only the user's wish justifies that, or a
   * join with a bucket for every core.
   */
  private boolean isWorthReporting(List<TabletPartition> partitions) {
    long buckets = partitions.stream().map(this::bucketsOf).distinct().count();
    return buckets == partitions.size()
        || BucketJoins.wereAskedFor()
        || (PlannedQuery.current().hasJoin()
            && buckets >= SparkSession.active().sparkContext().defaultParallelism());
  }

  Expression[] transforms() {
    return levels.entrySet().stream()
        .map(
            level ->
                Expressions.bucket(
                    hash.get(level.getKey()).buckets(),
                    QuotingUtils.quoteIdentifier(level.getValue().name())))
        .toArray(Expression[]::new);
  }

  BatchPartition keyed(TabletPartition partition) {
    return new Keyed(partition, bucketsOf(partition));
  }

  private List<Integer> bucketsOf(TabletPartition partition) {
    TabletId tablet = partition.scan().tablet();
    List<Integer> buckets = layout.slotOf(tablet).range().buckets(tablet.bucket());
    return levels.keySet().stream().map(buckets::get).toList();
  }

  private record Keyed(TabletPartition rows, List<Integer> buckets)
      implements BatchPartition, HasPartitionKey {
    @Override
    public InternalRow partitionKey() {
      return new GenericInternalRow(buckets.toArray());
    }

    @Override
    public String[] preferredLocations() {
      return rows.preferredLocations();
    }

    @Override
    public List<ColumnType> types() {
      return rows.types();
    }

    @Override
    public BatchReader open(Progress progress) {
      return rows.open(progress);
    }
  }
}
