package dev.nyala.spark.read;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.schema.Column;
import dev.nyala.spark.session.Metrics;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.jspecify.annotations.Nullable;

/**
 * A scan with an input partition for each tablet. Equal scans let Spark reuse what it computed from
 * one.
 */
abstract class PlannedScan implements Scan, Batch, SupportsReportStatistics {
  final ScanSource source;
  final ScanRequest request;
  private final int cores = SparkSession.active().sparkContext().defaultParallelism();

  /** Runtime filters narrow it. */
  ScanPlan plan;

  PlannedScan(ScanSource source, ScanRequest request, ScanPlan plan) {
    this.source = source;
    this.request = request;
    this.plan = plan;
  }

  @Override
  public final Batch toBatch() {
    TableDefinition definition = source.snapshot().definition();
    List<Column> columns =
        definition.rangeColumnIds().isEmpty()
            ? definition.hash().stream()
                .flatMap(level -> level.columns(definition.schema()).stream())
                .toList()
            : definition.rangeColumns();
    if (definition.requiresPartitionFilter()
        && !columns.isEmpty()
        && !Filters.restricts(request.filter(), columns)) {
      throw new InvalidInputException(
          "Table '%s' is only read with a filter on %s. Add one, or set the property require_partition_filter to false."
              .formatted(
                  source.table().name(),
                  columns.stream().map(Column::name).collect(Collectors.joining(" or "))));
    }
    return this;
  }

  @Override
  public final PartitionReaderFactory createReaderFactory() {
    return BatchReaders.FACTORY;
  }

  @Override
  public final ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public final Statistics estimateStatistics() {
    return Estimate.of(source.snapshot(), request, plan);
  }

  @Override
  public final CustomMetric[] supportedCustomMetrics() {
    return new CustomMetric[] {
      new Metrics.TabletsRead(),
      new Metrics.TabletsTotal(),
      new Metrics.RowsRead(),
      new Metrics.BytesRead()
    };
  }

  @Override
  public final CustomTaskMetric[] reportDriverMetrics() {
    return new CustomTaskMetric[] {
      new Metrics.TabletsRead().of(tabletsRead()),
      new Metrics.TabletsTotal().of(plan.tabletsTotal())
    };
  }

  final TaskShares shares() {
    return new TaskShares(request.partitions(plan), cores);
  }

  private long tabletsRead() {
    return request.partitions(plan).stream()
        .map(partition -> partition.scan().tablet())
        .distinct()
        .count();
  }

  @Override
  public String description() {
    List<TabletScan> scans = request.partitions(plan).stream().map(TabletPartition::scan).toList();
    return "nyala version %d, tablets: %d of %d, rows: %d, bytes: %d, PushedFilters: %s%s"
        .formatted(
            source.snapshot().version(),
            tabletsRead(),
            plan.tabletsTotal(),
            scans.stream().mapToLong(TabletScan::rows).sum(),
            scans.stream().mapToLong(TabletScan::bytes).sum(),
            request.pushed(),
            request.limit() == ScanRequest.NO_LIMIT
                ? ""
                : (request.inKeyOrder() ? ", PushedTopN: " : ", PushedLimit: ") + request.limit());
  }

  /** All that decides its rows. */
  List<Object> identity() {
    return List.of(
        source.table().files().directory().describe(""), source.snapshot().version(), request);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PlannedScan that && identity().equals(that.identity());
  }

  @Override
  public final int hashCode() {
    return identity().hashCode();
  }
}
