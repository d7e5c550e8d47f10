package dev.nyala.spark.read;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Feeds a query's aggregations, sorts and joins from no more tasks than their scans are worth. With
 * one task, Spark also needs no shuffle to combine or sort the groups of a pushed aggregation.
 */
final class FewTasks extends Rule<SparkPlan> {
  /**
   * What lies above a part of the plan.
   *
   * @param redistributes whether the rows are shared out anew before anything sees their partitions
   * @param multiplies whether few rows may become many, which need a shuffle that one task omits
   */
  private record Above(boolean redistributes, boolean multiplies) {
    static final Above NOTHING = new Above(false, false);

    Above childOf(SparkPlan plan, int child) {
      Distribution required = plan.requiredChildDistribution().apply(child);
      if (required instanceof BroadcastDistribution) {
        // A runtime filter plans this side alone, and is dropped if that gives another plan.
        return NOTHING;
      }
      Above kept = ignoresPartitions(plan) ? this : NOTHING;
      return new Above(
          kept.redistributes
              || plan instanceof ShuffleExchangeExec
              || !required.equals(UnspecifiedDistribution$.MODULE$),
          kept.multiplies || plan instanceof BaseJoinExec || plan instanceof GenerateExec);
    }

    /** A seeded sample, for one, must pick the same rows whatever is done with them. */
    private static boolean ignoresPartitions(SparkPlan plan) {
      return PARTITION_BLIND.stream().anyMatch(kind -> kind.isInstance(plan))
          && plan.expressions().forall(Expression::deterministic);
    }
  }

  private static final List<Class<?>> PARTITION_BLIND =
      List.of(
          ProjectExec.class,
          FilterExec.class,
          BaseAggregateExec.class,
          BaseJoinExec.class,
          ExpandExec.class,
          GenerateExec.class,
          UnionExec.class,
          WindowExecBase.class,
          WindowGroupLimitExec.class);

  @Override
  public SparkPlan apply(SparkPlan plan) {
    return coalesced(plan, Above.NOTHING);
  }

  private static SparkPlan coalesced(SparkPlan plan, Above above) {
    PlannedScan scan = scanOf(plan);
    if (scan == null) {
      List<SparkPlan> children =
          IntStream.range(0, plan.children().size())
              .mapToObj(i -> coalesced(plan.children().apply(i), above.childOf(plan, i)))
              .toList();
      return plan.withNewChildren(CollectionConverters.asScala(children).toSeq());
    }
    TaskShares shares = scan.shares();
    if (scan instanceof NyalaScan rows
        && (!above.redistributes() || rows.reportsBuckets() || !shares.areSmallAndEven())) {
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
