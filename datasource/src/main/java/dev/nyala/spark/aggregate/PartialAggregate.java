package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Avg;
import org.jspecify.annotations.Nullable;

/** A grouped aggregation that each task computes for its own rows, and that Spark completes. */
public final class PartialAggregate implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<Column> columns;
  private final List<Term.Input> groupBy;
  private final List<Measure> measures;
  private final String description;

  private PartialAggregate(
      List<Column> columns, List<Term.Input> groupBy, List<Measure> measures, String description) {
    this.description = description;
    this.columns = columns;
    this.groupBy = groupBy;
    this.measures = measures;
  }

  /** The partial form of Spark's aggregation, if it gives exactly Spark's results. */
  public static Optional<PartialAggregate> of(Aggregation aggregation, Schema schema) {
    Terms terms = new Terms(schema);
    List<Term.Input> groupBy =
        Arrays.stream(aggregation.groupByExpressions())
            .flatMap(key -> terms.input(key).stream())
            .toList();
    List<Measure> measures =
        Arrays.stream(aggregation.aggregateExpressions())
            .flatMap(function -> Measure.of(function, terms).stream())
            .toList();
    boolean whole =
        groupBy.size() == aggregation.groupByExpressions().length
            && measures.size() == aggregation.aggregateExpressions().length;
    return whole && groupBy.size() <= Groups.MAX_COLUMNS
        ? Optional.of(
            new PartialAggregate(terms.columns(), groupBy, measures, describe(aggregation)))
        : Optional.empty();
  }

  private static String describe(Aggregation aggregation) {
    return Arrays.toString(aggregation.aggregateExpressions())
        + " by "
        + Arrays.toString(aggregation.groupByExpressions());
  }

  /**
   * Whether Spark may split its averages into sums and counts, as it does before it offers them in
   * partial form. The sum of BIGINTs can overflow where their average would not, and that of wide
   * decimals fails where try_avg gives null.
   */
  public static boolean averagesSplitSafely(Aggregation aggregation, Schema schema) {
    Terms terms = new Terms(schema);
    return Arrays.stream(aggregation.aggregateExpressions())
        .noneMatch(
            function ->
                function instanceof Avg avg
                    && terms
                        .of(avg.column())
                        .map(term -> sumMayOverflow(term.type()))
                        .orElse(true));
  }

  private static boolean sumMayOverflow(ColumnType type) {
    // Spark gives a sum ten more digits, up to 38.
    return type == ColumnType.Scalar.BIGINT
        || (type instanceof ColumnType.Decimal decimal && decimal.precision() > 28);
  }

  /** The columns of the batches that it reads. */
  public List<Column> columns() {
    return columns;
  }

  /** The columns of the batches that it gives: the groups' values, then the partial results. */
  public List<Column> output() {
    return Stream.concat(
            groupBy.stream().map(key -> columns.get(key.place())),
            IntStream.range(0, measures.size())
                .mapToObj(i -> Column.of("partial_" + i, measures.get(i).type())))
        .toList();
  }

  /** Whether it gives a row even when it reads none. */
  public boolean isGlobal() {
    return groupBy.isEmpty();
  }

  /** Takes over the reader. */
  public BatchReader over(BatchReader rows) {
    return new AggregatingReader(rows, groupBy, measures, output());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartialAggregate that
        && columns.equals(that.columns)
        && groupBy.equals(that.groupBy)
        && measures.equals(that.measures);
  }

  @Override
  public String toString() {
    return description;
  }

  @Override
  public int hashCode() {
    return Objects.hash(columns, groupBy, measures);
  }
}
