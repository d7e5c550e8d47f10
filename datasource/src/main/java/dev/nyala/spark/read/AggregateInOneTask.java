package dev.nyala.spark.read;

import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Runs a small pushed aggregation in one task. Spark then needs no shuffle to combine or sort the
 * groups, and that would take longer than reading the rows.
 */
final class AggregateInOneTask extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    if (plan instanceof BaseJoinExec || plan instanceof GenerateExec) {
      // These can make many rows of few, which only a later shuffle would share out again.
      return plan;
    }
    return isSmallAggregation(plan) ? new CoalesceExec(1, plan) : plan.mapChildren(this::apply);
  }

  private static boolean isSmallAggregation(SparkPlan plan) {
    return plan instanceof ProjectExec project
        ? isSmallAggregation(project.child())
        : plan instanceof BatchScanExec batches
            && batches.scan() instanceof AggregateScan scan
            && scan.isSmall();
  }
}
