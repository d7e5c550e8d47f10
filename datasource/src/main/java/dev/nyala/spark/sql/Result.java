package dev.nyala.spark.sql;

import dev.nyala.internal.table.Snapshot;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows that a statement or procedure answers with. */
public final class Result implements LocalScan {
  private final List<Column> columns = new ArrayList<>();
  private final List<InternalRow> rows = new ArrayList<>();

  /** No answer, until it is given columns. */
  public Result() {}

  /** The answer of a procedure that changes which rows a table has. */
  public static Result versionAndRows(Snapshot table) {
    return new Result().numbers("version", "rows").row(table.version(), table.liveRows());
  }

  public Result column(String name, ColumnType type) {
    columns.add(Column.of(name, type));
    return this;
  }

  public Result text(String name) {
    return column(name, ColumnType.Scalar.STRING);
  }

  public Result numbers(String... names) {
    Arrays.stream(names).forEach(name -> column(name, ColumnType.Scalar.BIGINT));
    return this;
  }

  public Result row(@Nullable Object... values) {
    Object[] converted = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      converted[i] = value == null ? null : SparkValues.toSpark(columns.get(i).type(), value);
    }
    rows.add(new GenericInternalRow(converted));
    return this;
  }

  public List<Column> columns() {
    return List.copyOf(columns);
  }

  @Override
  public InternalRow[] rows() {
    return rows.toArray(InternalRow[]::new);
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.schema(columns);
  }
}
