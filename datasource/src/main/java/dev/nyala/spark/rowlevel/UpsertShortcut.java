package dev.nyala.spark.rowlevel;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * A MERGE on the primary key that writes the same row whether or not the key exists is an upsert,
 * and needs no join: storage finds the rows that it replaces.
 */
final class UpsertShortcut {
  private UpsertShortcut() {}

  /** The source's rows, marked for {@link KeyedWriter#reinsert}, if the MERGE is an upsert. */
  static Optional<LogicalPlan> plan(MergeJoin merge, Schema schema) {
    // The first value of each clause is its operation, and the table's columns follow.
    List<Expression> updated = valuesOfOnlyClause(merge.rows().matchedInstructions());
    List<Expression> inserted = valuesOfOnlyClause(merge.rows().notMatchedInstructions());
    boolean plainTable =
        !schema.autoIncrementing() && schema.columns().stream().noneMatch(Column::immutable);
    if (!plainTable
        || updated.isEmpty()
        || inserted.isEmpty()
        || !(unfiltered(merge.target().child()) instanceof DataSourceV2Relation target)
        || merge.terms().size() != schema.keyIds().size()) {
      return Optional.empty();
    }
    List<Attribute> stored = asJava(((LogicalPlan) target).output());
    for (int i = 0; i < schema.columns().size(); i++) {
      Expression update = unchecked(updated.get(i + 1));
      Expression insert = unchecked(inserted.get(i + 1));
      boolean same =
          update.semanticEquals(insert) && MergeJoin.dependsOnlyOn(merge.source(), insert);
      boolean fits =
          schema.isKey(schema.columns().get(i))
              ? isMatchedOn(merge, stored.get(i), insert)
                  && (same || update.semanticEquals(stored.get(i)))
              : same;
      if (!fits) {
        return Optional.empty();
      }
    }
    return Optional.of(upserts(merge, inserted));
  }

  /**
   * Spark moves the terms of ON that test only the target into a filter, even if there are none.
   */
  private static LogicalPlan unfiltered(LogicalPlan target) {
    return target instanceof Filter filter && filter.condition().equals(Literal.TrueLiteral())
        ? filter.child()
        : target;
  }

  /** Nothing unless there is exactly one clause, which writes a row and has no condition. */
  private static List<Expression> valuesOfOnlyClause(Seq<MergeRows.Instruction> clauses) {
    return clauses.size() == 1
            && clauses.apply(0) instanceof MergeRows.Keep clause
            && clause.condition().equals(Literal.TrueLiteral())
            && !clause
                .output()
                .apply(0)
                .equals(new Literal(RowDeltaUtils.DELETE_OPERATION(), DataTypes.IntegerType))
        ? asJava(clause.output())
        : List.of();
  }

  private static Expression unchecked(Expression value) {
    return value instanceof AssertNotNull || value instanceof Alias
        ? unchecked(value.children().apply(0))
        : value;
  }

  private static boolean isMatchedOn(MergeJoin merge, Attribute key, Expression value) {
    return merge.matches().stream()
        .anyMatch(
            match ->
                match.ofTarget().semanticEquals(key) && match.ofSource().semanticEquals(value));
  }

  private static LogicalPlan upserts(MergeJoin merge, List<Expression> inserted) {
    List<Attribute> output = asJava(merge.rows().output());
    List<NamedExpression> columns = new ArrayList<>();
    for (int i = 0; i < output.size(); i++) {
      Expression value =
          i == 0
              ? new Literal(RowDeltaUtils.REINSERT_OPERATION(), DataTypes.IntegerType)
              : inserted.get(i);
      Attribute column = output.get(i);
      columns.add(
          new Alias(
              value,
              column.name(),
              column.exprId(),
              column.qualifier(),
              Option.empty(),
              asScala(List.<String>of()).toSeq()));
    }
    return new Project(asScala(columns).toSeq(), merge.source());
  }
}
