package dev.nyala.spark.read;

import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.spark.convert.Predicates;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.stream.TableStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.SupportsReportOrdering;
import org.apache.spark.sql.connector.read.SupportsReportPartitioning;
import org.apache.spark.sql.connector.read.SupportsRuntimeV2Filtering;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.apache.spark.sql.connector.read.partitioning.Partitioning;
import org.apache.spark.sql.connector.read.partitioning.UnknownPartitioning;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;

/** The rows of a table at one version. */
final class NyalaScan extends PlannedScan
    implements SupportsRuntimeV2Filtering, SupportsReportPartitioning, SupportsReportOrdering {
  /** Every task carries a runtime filter, so a longer list of values costs more than it saves. */
  private static final int MAX_RUNTIME_VALUES = 4096;

  private final Options options;
  private final Optional<Bucketing> bucketing;

  /** Spark fails on a runtime filter that comes from the previous round of a recursion. */
  private final boolean isInRecursiveQuery = PlannedQuery.current().isRecursive();

  NyalaScan(ScanSource source, ScanRequest request, ScanPlan plan, Options options) {
    super(source, request, plan);
    this.options = options;

    this.bucketing = Bucketing.of(source.snapshot(), request, plan);
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.schema(request.columns());
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return new TableStream(source, request.columns(), options, checkpoint);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return request.partitions(plan).stream()
        .map(partition -> bucketing.isPresent() ? bucketing.get().keyed(partition) : partition)
        .toArray(InputPartition[]::new);
  }

  @Override
  public NamedReference[] filterAttributes() {
    if (isInRecursiveQuery) {
      return new NamedReference[0];
    }
    // Only these columns skip tablets or pages. On others, the join itself drops rows sooner.
    TableDefinition table = source.snapshot().definition();
    Set<Integer> pruning = new HashSet<>(table.rangeColumnIds());
    table.hash().forEach(level -> pruning.addAll(level.columnIds()));
    pruning.add(table.schema().keyIds().get(0));
    // A limit has chosen its rows before the join, and a further filter would choose others.
    return request.columns().stream()
        .filter(column -> request.limit() == ScanRequest.NO_LIMIT && pruning.contains(column.id()))
        .map(SparkColumns::reference)
        .toArray(NamedReference[]::new);
  }

  @Override
  public void filter(Predicate[] predicates) {
    Predicates translator = new Predicates(source.schema(), List.of());
    Stream<Filter> runtime =
        Arrays.stream(predicates)
            .filter(predicate -> predicate.children().length <= MAX_RUNTIME_VALUES)
            .map(predicate -> translator.translate(predicate).filter());
    plan =
        source.plan(
            request.columns(),
            new Filter.And(Stream.concat(Stream.of(request.filter()), runtime).toList()));
  }

  @Override
  public Partitioning outputPartitioning() {
    int partitions = request.partitions(plan).size();
    return bucketing.isPresent()
        ? new KeyGroupedPartitioning(bucketing.get().transforms(), partitions)
        : new UnknownPartitioning(partitions);
  }

  boolean reportsBuckets() {
    return bucketing.isPresent();
  }

  /** The key's order, where it costs no merge. */
  @Override
  public SortOrder[] outputOrdering() {
    boolean sorted =
        request.inKeyOrder() || plan.scans().stream().allMatch(scan -> scan.pieces().size() == 1);
    return source.snapshot().schema().keyColumns().stream()
        .map(key -> Columns.place(key, request.columns()))
        .takeWhile(place -> sorted && place >= 0)
        .map(
            place ->
                Expressions.sort(
                    SparkColumns.reference(request.columns().get(place)), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }
}
