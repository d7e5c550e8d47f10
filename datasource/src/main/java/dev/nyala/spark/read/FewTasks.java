package dev.nyala.spark.read;

import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a query's aggregations, sorts and joins from no more tasks than their scans are worth. With
 * one task, Spark also needs no shuffle to combine or sort the groups of a pushed aggregation.
 */
final class FewTasks extends Rule<SparkPlan> {
  /**
   * What lies above a part of the plan.
   *
   * @param redistributes whether the rows are shared out anew, so that no user sees their
   *     partitions
   * @param multiplies whether few rows may become many, which need a shuffle that one task omits
   */
  private record Above(boolean redistributes, boolean multiplies) {
    Above and(SparkPlan plan) {
      return new Above(
          redistributes
              || plan instanceof ShuffleExchangeExec
              || plan.requiredChildDistribution()
                  .exists(wanted -> !wanted.equals(UnspecifiedDistribution$.MODULE$)),
          multiplies || plan instanceof BaseJoinExec || plan instanceof GenerateExec);
    }
  }

  @Override
  public SparkPlan apply(SparkPlan plan) {
    return coalesced(plan, new Above(false, false));
  }

  private static SparkPlan coalesced(SparkPlan plan, Above above) {
    PlannedScan scan = scanOf(plan);
    if (scan == null) {
      return plan.mapChildren(child -> coalesced(child, above.and(plan)));
    }
    TaskShares shares = scan.shares();
    if (scan instanceof NyalaScan rows
        && (!above.redistributes() || rows.reportsBuckets() || !shares.hasSmallTablets())) {
      return plan;
    }
    if (scan instanceof AggregateScan && shares.isSmall() && !above.multiplies()) {
      return new CoalesceExec(1, plan);
    }
    int tasks = Math.max(2, shares.tasks());
    return tasks < shares.tablets().size() ? new CoalesceExec(tasks, plan) : plan;
  }

  /** The scan whose rows the plan only filters and projects. */
  private static @Nullable PlannedScan scanOf(SparkPlan plan) {
    if (plan instanceof ProjectExec || plan instanceof FilterExec) {
      return scanOf(plan.children().head());
    }
    return plan instanceof BatchScanExec batches && batches.scan() instanceof PlannedScan scan
        ? scan
        : null;
  }
}
