package dev.nyala.spark.read;

import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.spark.aggregate.PartialAggregate;
import dev.nyala.spark.convert.Predicates;
import dev.nyala.spark.session.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Takes from Spark whatever storage can do with exactly Spark's results, and picks the kind of
 * scan.
 */
public final class NyalaScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownTopN {
  /** Up to here, reading the keys' pages on the driver is quicker than starting a job. */
  private static final int MAX_LOOKUP_FILES = 64;

  /** What Spark reckons for a row of one number. */
  private static final int MIN_ROW_BYTES = 16;

  private final ScanSource source;
  private final Options options;
  private final Schema schema;
  private final List<Predicate> pushed = new ArrayList<>();
  private final List<Filter> filters = new ArrayList<>();
  private @Nullable StructType required;
  private @Nullable PartialAggregate aggregate;
  private @Nullable Scan answered;
  private boolean averagesSplitSafely = true;
  private long limit = ScanRequest.NO_LIMIT;
  private boolean inKeyOrder;

  public NyalaScanBuilder(ScanSource source, Options options) {
    this.source = source;
    this.options = options;
    this.schema = source.schema();
  }

  /** The version that the scan reads. */
  public Snapshot snapshot() {
    return source.snapshot();
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    Predicates translator = new Predicates(schema, source.zones());
    List<Predicate> remaining = new ArrayList<>();
    for (Predicate predicate : predicates) {
      Predicates.Translation translation = translator.translate(predicate);
      if (!Filters.passesAll(translation.filter())) {
        filters.add(translation.filter());
        pushed.addAll(canBePrinted(predicate) ? List.of(predicate) : List.of());
      }
      if (!translation.isExact() || mayPruneAJoin()) {
        remaining.add(predicate);
      }
    }
    return remaining.toArray(Predicate[]::new);
  }

  /** Spark prints the predicates that were pushed, and fails on a null of type BINARY. */
  private static boolean canBePrinted(Expression expression) {
    return expression instanceof Literal<?> literal
        ? literal.value() != null || !literal.dataType().equals(DataTypes.BinaryType)
        : Arrays.stream(expression.children()).allMatch(NyalaScanBuilder::canBePrinted);
  }

  /** Spark derives a runtime filter from a broadcast table only if it sees that table filtered. */
  private boolean mayPruneAJoin() {
    return PlannedQuery.current().hasJoin()
        && snapshot().liveRows() <= SQLConf.get().autoBroadcastJoinThreshold() / MIN_ROW_BYTES;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    required = requiredSchema;
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    averagesSplitSafely &= PartialAggregate.averagesSplitSafely(aggregation, schema);
    return fromLog(aggregation).isPresent();
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    answered = fromLog(aggregation).orElse(null);
    if (answered == null && averagesSplitSafely && !isLookup(source.plan(List.of(), filter()))) {
      aggregate = PartialAggregate.of(aggregation, schema).orElse(null);
    }
    return answered != null || aggregate != null;
  }

  private Optional<Scan> fromLog(Aggregation aggregation) {
    return filters.isEmpty() ? LogAggregates.answer(aggregation, source) : Optional.empty();
  }

  @Override
  public boolean pushLimit(int rows) {
    if (answered == null && aggregate == null) {
      limit = rows;
    }
    return limit == rows;
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int rows) {
    List<Column> key = snapshot().schema().keyColumns();
    for (int i = 0; i < orders.length; i++) {
      Optional<Integer> id = Predicates.columnOf(orders[i].expression(), schema).map(Column::id);
      if (i < key.size()
          && (orders[i].direction() != SortDirection.ASCENDING
              || !id.equals(Optional.of(key.get(i).id())))) {
        return false;
      }
    }
    inKeyOrder = pushLimit(rows);
    return inKeyOrder;
  }

  @Override
  public boolean isPartiallyPushed() {
    return true;
  }

  @Override
  public Scan build() {
    if (answered != null) {
      return answered;
    }
    ScanRequest request =
        new ScanRequest(
            aggregate == null ? columns() : aggregate.columns(),
            filter(),
            pushed.stream().map(Predicate::describe).toList(),
            options.size(ReadOptions.SPLIT_SIZE).orElse(0L),
            limit,
            inKeyOrder);
    ScanPlan plan = source.plan(request.columns(), request.filter());
    if (aggregate != null) {
      return new AggregateScan(source, request, plan, aggregate);
    }
    return isLookup(plan)
        ? DriverScan.lookup(request.columns(), plan)
        : new NyalaScan(source, request, plan, options);
  }

  private Filter filter() {
    return new Filter.And(filters);
  }

  private List<Column> columns() {
    Stream<String> names =
        required == null
            ? source.shown().stream().map(Column::name)
            : Arrays.stream(required.fieldNames());
    return names.map(source::column).toList();
  }

  private boolean isLookup(ScanPlan plan) {
    return plan.isKeyLookup()
        && plan.scans().stream().mapToInt(scan -> scan.pieces().size()).sum() <= MAX_LOOKUP_FILES;
  }
}
