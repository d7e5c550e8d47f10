package dev.nyala.spark.sql;

import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.DataTypeContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.ExpressionContext;
import dev.nyala.spark.sql.grammar.NyalaSqlParser.StringContext;
import java.time.ZoneId;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;

/** Has Spark read the types and work out the constant expressions of a statement. */
final class Constants {
  private static final String TIME_ZONE = "spark.sql.session.timeZone";

  private final SparkSession spark;

  private Constants(SparkSession spark) {
    this.spark = spark;
  }

  static Constants ofSession() {
    return new Constants(SparkSession.active());
  }

  /** For range bounds, which must mean the same whatever the zone of the session. */
  static Constants inZone(ZoneId zone) {
    SparkSession spark = SparkSession.active();
    if (!Sessions.zone().normalized().equals(zone.normalized())) {
      spark = spark.cloneSession();
      spark.conf().set(TIME_ZONE, zone.getId());
    }
    return new Constants(spark);
  }

  /** Null for NULL. */
  @Nullable Object value(ParserRuleContext expression) {
    if (!(spark.withActive(() -> fold(expression)) instanceof Literal literal)) {
      throw SqlText.error(
          expression.start, "This is not a constant. Use a value that is the same for every row.");
    }
    return literal.value() == null
        ? null
        : SparkValues.fromSpark(SparkTypes.fromSpark(literal.dataType()), literal.value());
  }

  /**
   * As in Spark's own DEFAULT clause, but a literal that does not fit is refused, never rounded.
   */
  @Nullable Object defaultOf(Column column, ExpressionContext expression) {
    boolean storageCanCheck =
        !column.type().isNested() && column.type() != ColumnType.Scalar.TIMESTAMP;
    return parse(expression) instanceof Literal && storageCanCheck
        ? value(expression)
        : SparkColumns.evaluateDefault(column, SqlText.source(expression));
  }

  String text(StringContext string) {
    return String.valueOf(value(string));
  }

  ColumnType type(String column, DataTypeContext type) {
    try {
      return SparkColumns.typeOf(
          column, spark.sessionState().sqlParser().parseDataType(SqlText.source(type)));
    } catch (ParseException e) {
      throw SqlText.error(type.start, e.message());
    }
  }

  /** Literals skip the analyser, which matters for a table with thousands of ranges. */
  private Expression fold(ParserRuleContext expression) {
    Expression parsed = parse(expression);
    if (!(parsed instanceof Literal)
        && spark.sql("SELECT " + SqlText.source(expression)).queryExecution().optimizedPlan()
            instanceof Project project
        && project.projectList().apply(0) instanceof Alias alias) {
      return alias.child();
    }
    return parsed;
  }

  private Expression parse(ParserRuleContext expression) {
    try {
      return spark.sessionState().sqlParser().parseExpression(SqlText.source(expression));
    } catch (ParseException e) {
      throw SqlText.error(expression.start, e.message());
    }
  }
}
