package dev.nyala.spark.read;

import java.util.Optional;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Runs a pushed aggregation in no more tasks than its size is worth. With one task, Spark also
 * needs no shuffle to combine or sort the groups.
 */
final class AggregateInFewTasks extends Rule<SparkPlan> {
  @Override
  public SparkPlan apply(SparkPlan plan) {
    return coalesced(plan, false);
  }

  /** Rows that may multiply further up need a later shuffle, which one task would do away with. */
  private static SparkPlan coalesced(SparkPlan plan, boolean mayMultiply) {
    TaskShares shares = aggregationOf(plan).map(AggregateScan::shares).orElse(null);
    if (shares == null) {
      boolean multiplies = plan instanceof BaseJoinExec || plan instanceof GenerateExec;
      return plan.mapChildren(child -> coalesced(child, mayMultiply || multiplies));
    }
    if (shares.isSmall() && !mayMultiply) {
      return new CoalesceExec(1, plan);
    }
    int tasks = Math.max(2, shares.tasks());
    return tasks < shares.tablets().size() ? new CoalesceExec(tasks, plan) : plan;
  }

  private static Optional<AggregateScan> aggregationOf(SparkPlan plan) {
    if (plan instanceof ProjectExec project) {
      return aggregationOf(project.child());
    }
    return plan instanceof BatchScanExec batches && batches.scan() instanceof AggregateScan scan
        ? Optional.of(scan)
        : Optional.empty();
  }
}
