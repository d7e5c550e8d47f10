package dev.nyala.spark.convert;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/** Maps column definitions to Spark's and back. */
public final class SparkColumns {
  private SparkColumns() {}

  public static org.apache.spark.sql.connector.catalog.Column toSpark(Column column) {
    return org.apache.spark.sql.connector.catalog.Column.create(
        column.name(),
        SparkTypes.toSpark(column.type()),
        column.nullable(),
        column.comment().isEmpty() ? null : column.comment(),
        defaultOf(column),
        null);
  }

  public static NamedReference reference(Column column) {
    return Expressions.column(QuotingUtils.quoteIdentifier(column.name()));
  }

  private static @Nullable ColumnDefaultValue defaultOf(Column column) {
    Object value = column.defaultValue();
    if (value == null) {
      return null;
    }
    ColumnType type = column.type();
    return new ColumnDefaultValue(
        Values.literal(type, value),
        new LiteralValue<>(SparkValues.toSpark(type, value), SparkTypes.inRows(type)));
  }

  public static Column fromSpark(org.apache.spark.sql.connector.catalog.Column column) {
    return of(
        column.name(),
        column.dataType(),
        column.nullable(),
        column.comment(),
        column.defaultValue());
  }

  /** A nullable column like a DataFrame's, which stays VARCHAR if it was read as one. */
  public static Column fromSpark(StructField field) {
    DataType declared = CharVarcharUtils.getRawType(field.metadata()).getOrElse(field::dataType);
    String comment = field.getComment().getOrElse(() -> "");
    return of(
        field.name(),
        declared instanceof VarcharType ? declared : field.dataType(),
        true,
        comment,
        null);
  }

  public static Column of(
      String name,
      DataType sparkType,
      boolean nullable,
      @Nullable String comment,
      @Nullable ColumnDefaultValue defaultValue) {
    Column column =
        Column.of(name, typeOf(name, sparkType))
            .withNullable(nullable)
            .withComment(Objects.requireNonNullElse(comment, ""));
    return defaultValue == null
        ? column
        : column.withDefault(evaluateDefault(column, defaultValue.getSql()));
  }

  /** As {@link SparkTypes#fromSpark}, with the column's name in an error. */
  public static ColumnType typeOf(String name, DataType type) {
    try {
      return SparkTypes.fromSpark(type);
    } catch (InvalidInputException e) {
      throw new InvalidInputException("Column '%s': %s".formatted(name, e.getMessage()), e);
    }
  }

  /**
   * The value of a DEFAULT clause. Tables keep values, so one that depends on the time is refused.
   */
  public static @Nullable Object evaluateDefault(Column column, String sql) {
    SparkSession spark = SparkSession.active();
    LogicalPlan plan =
        spark
            .range(1)
            .select(functions.expr(sql).cast(SparkTypes.inRows(column.type())))
            .queryExecution()
            .analyzed();
    if (plan.containsPattern(TreePattern.CURRENT_LIKE())) {
      throw new InvalidInputException(
          "The default of column '%s' is %s, which is not a constant. Use a constant, or give the value in each write."
              .formatted(column.name(), sql));
    }
    Project optimized =
        (Project)
            spark.sessionState().executePlan(plan, CommandExecutionMode.SKIP()).optimizedPlan();
    Object value = ((Expression) optimized.projectList().head()).eval(InternalRow.empty());
    return SparkValues.fromSpark(column.type(), value);
  }
}
