package dev.nyala.client;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of a scan, a column at a time. Columns are numbered as the scan lists them. */
public final class RowBatch {
  private final List<Column> columns;
  private final Batch batch;

  RowBatch(List<Column> columns, Batch batch) {
    this.columns = columns;
    this.batch = batch;
  }

  public List<Column> columns() {
    return columns;
  }

  public int size() {
    return batch.size();
  }

  public boolean isNull(int column, int row) {
    return vector(column, row).isNull(row);
  }

  /** Any value, in the form that {@link ColumnType} lists. */
  public @Nullable Object get(int column, int row) {
    return Values.get(vector(column, row), columns.get(column).type(), row);
  }

  /** An integer, a date's days or a timestamp's microseconds since 1970, without boxing. */
  public long getLong(int column, int row) {
    ColumnType type = columns.get(column).type();
    return number(column, row, type instanceof ColumnType.Scalar && !isFloating(type), "getLong");
  }

  /** A FLOAT or a DOUBLE, without boxing. */
  public double getDouble(int column, int row) {
    return Double.longBitsToDouble(
        number(column, row, isFloating(columns.get(column).type()), "getDouble"));
  }

  /** A copy of one row, which stays valid. */
  public Row row(int row) {
    return new Row(
        columns, IntStream.range(0, columns.size()).mapToObj(column -> get(column, row)).toList());
  }

  /** The value of a vector that follows the columns. */
  long extra(int row) {
    return ((LongVector) vector(columns.size(), row)).get(row);
  }

  private static boolean isFloating(ColumnType type) {
    return type == ColumnType.Scalar.FLOAT || type == ColumnType.Scalar.DOUBLE;
  }

  private long number(int column, int row, boolean typeFits, String method) {
    if (typeFits && vector(column, row) instanceof LongVector numbers && !numbers.isNull(row)) {
      return numbers.get(row);
    }
    throw new InvalidInputException(
        "%s cannot read %s from column '%s' (%s). Check isNull first, or use get."
            .formatted(
                method, get(column, row), columns.get(column).name(), columns.get(column).type()));
  }

  private Vector vector(int column, int row) {
    Objects.checkIndex(row, batch.size());
    return batch.vector(column);
  }
}
