package dev.nyala.spark.read;

import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.scan.ScanPlan;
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
    List<TabletPartition> tablets = shares().inEvenOrder();
    // Spark adds up partial counts, and the sum of none would be null.
    return tablets.isEmpty() && aggregate.isGlobal()
        ? new InputPartition[] {new Aggregated(null, aggregate)}
        : tablets.stream()
            .map(tablet -> new Aggregated(tablet, aggregate))
            .toArray(InputPartition[]::new);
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
