package dev.nyala.spark.read;

import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.aggregate.PartialAggregate;
import dev.nyala.spark.convert.SparkTypes;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Partial results of an aggregation, computed beside the rows. */
final class AggregateScan extends PlannedScan {
  private static final int SMALL_ROWS = 200_000;
  private static final long SMALL_BYTES = 16 << 20;
  private static final int FEW_LOCAL_FILES = 128;

  /** Each request to another machine takes milliseconds, which tasks can wait for side by side. */
  private static final int FEW_REMOTE_FILES = 2;

  private final PartialAggregate aggregate;

  AggregateScan(ScanSource source, ScanRequest request, ScanPlan plan, PartialAggregate aggregate) {
    super(source, request, plan);
    this.aggregate = aggregate;
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.schema(aggregate.output());
  }

  @Override
  public InputPartition[] planInputPartitions() {
    List<TabletPartition> tablets = request.partitions(plan);
    // Spark adds up partial counts, and the sum of none would be null.
    return tablets.isEmpty() && aggregate.isGlobal()
        ? new InputPartition[] {new Aggregated(null, aggregate)}
        : tablets.stream()
            .map(tablet -> new Aggregated(tablet, aggregate))
            .toArray(InputPartition[]::new);
  }

  /** Whether one task reads all of it sooner than Spark can run a further stage. */
  boolean isSmall() {
    List<TabletScan> scans = plan.scans();
    return scans.stream().mapToInt(scan -> scan.pieces().size()).sum()
            <= (source.table().files().directory().isLocal() ? FEW_LOCAL_FILES : FEW_REMOTE_FILES)
        && scans.stream().mapToLong(TabletScan::rows).sum() <= SMALL_ROWS
        && scans.stream().mapToLong(TabletScan::bytes).sum() <= SMALL_BYTES;
  }

  @Override
  public String description() {
    return super.description() + ", PushedAggregation: " + aggregate;
  }

  @Override
  List<Object> identity() {
    return List.of(super.identity(), aggregate);
  }

  private record Aggregated(@Nullable TabletPartition rows, PartialAggregate aggregate)
      implements BatchPartition {
    @Override
    public String[] preferredLocations() {
      return rows == null ? new String[0] : rows.preferredLocations();
    }

    @Override
    public List<ColumnType> types() {
      return aggregate.output().stream().map(Column::type).toList();
    }

    @Override
    public BatchReader open(Progress progress) {
      return aggregate.over(
          rows == null ? new ChainedRows(List.of(), List.of()) : rows.open(progress));
    }
  }
}
