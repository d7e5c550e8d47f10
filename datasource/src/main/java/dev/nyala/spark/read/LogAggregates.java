package dev.nyala.spark.read;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.table.RowSet;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.Predicates;
import dev.nyala.spark.convert.SparkValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.Scan;
import org.jspecify.annotations.Nullable;

/** Answers counts, and the extremes of the first key column, from the log alone. */
final class LogAggregates {
  private record Answer(ColumnType type, @Nullable Object value) {}

  private LogAggregates() {}

  /** The one row of an aggregation of the whole table, if the log knows all of it. */
  static Optional<Scan> answer(Aggregation aggregation, ScanSource source) {
    if (aggregation.groupByExpressions().length > 0) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    Object[] row = new Object[aggregation.aggregateExpressions().length];
    for (AggregateFunc function : aggregation.aggregateExpressions()) {
      Optional<Answer> answer = answer(function, source);
      if (answer.isEmpty()) {
        return Optional.empty();
      }
      row[columns.size()] = SparkValues.toSpark(answer.get().type(), answer.get().value());
      columns.add(Column.of("answer_" + columns.size(), answer.get().type()));
    }
    return Optional.of(new DriverScan(columns, () -> List.of(new GenericInternalRow(row))));
  }

  private static Optional<Answer> answer(AggregateFunc function, ScanSource source) {
    if (function instanceof CountStar) {
      return Optional.of(new Answer(ColumnType.Scalar.BIGINT, source.snapshot().liveRows()));
    } else if (function instanceof Min min) {
      return extreme(min.column(), source, RowSet::minKey, Comparator.naturalOrder());
    } else if (function instanceof Max max) {
      return extreme(max.column(), source, RowSet::maxKey, Comparator.reverseOrder());
    }
    return Optional.empty();
  }

  /** A row set's end key is only known to be live if none of its rows is dead. */
  private static Optional<Answer> extreme(
      Expression subject, ScanSource source, Function<RowSet, Bytes> end, Comparator<Bytes> order) {
    List<Column> key = source.snapshot().schema().keyColumns();
    return Predicates.columnOf(subject, source.schema())
        .filter(column -> column.id() == key.get(0).id())
        .flatMap(
            column ->
                source.snapshot().tablets().stream()
                    .flatMap(tablet -> tablet.rowSets().stream())
                    .min(Comparator.comparing(end, order)))
        .filter(rowSet -> rowSet.liveRows() == rowSet.rows())
        .map(
            rowSet ->
                new Answer(key.get(0).type(), new KeyCodec(key).decode(end.apply(rowSet)).get(0)));
  }
}
