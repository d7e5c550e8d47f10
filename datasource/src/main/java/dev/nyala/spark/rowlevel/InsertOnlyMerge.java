package dev.nyala.spark.rowlevel;

import dev.nyala.spark.table.NyalaTable;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Lets a MERGE that only inserts write to VARCHAR columns. Spark 4.0.5 marks each value as VARCHAR
 * and the column as STRING, then finds that they differ. Only an alias holds the mark; the length
 * check beneath it stays.
 */
public final class InsertOnlyMerge extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof MergeIntoTable merge
        && merge.matchedActions().isEmpty()
        && merge.targetTable().collectLeaves().apply(0) instanceof DataSourceV2Relation target
        && target.table() instanceof NyalaTable) {
      return (LogicalPlan) plan.mapExpressions(InsertOnlyMerge::withoutAliases);
    }
    return plan;
  }

  private static Expression withoutAliases(Expression expression) {
    return expression instanceof Alias alias
        ? alias.child()
        : expression.mapChildren(InsertOnlyMerge::withoutAliases);
  }
}
