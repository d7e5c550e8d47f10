package dev.nyala.spark.read;

import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Sorts the groups of a pushed aggregation in one task, once they have proved to be few. Spark
 * would compute them twice, to sample and then to shuffle them, which can take as long as the scan.
 */
final class SortFewGroups extends Rule<LogicalPlan> {
  private static final long MAX_BYTES = 1 << 20;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan instanceof Sort sort && sort.global() && givesFewGroups(sort.child())
        ? plan.mapChildren(groups -> new Repartition(1, false, groups))
        : plan.mapChildren(this::apply);
  }

  private static boolean givesFewGroups(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      return givesFewGroups(plan.children().head());
    }
    return plan instanceof LogicalQueryStage stage
        && stage.isMaterialized()
        && stage.stats().sizeInBytes().doubleValue() <= MAX_BYTES
        && CollectionConverters.asJava(stage.logicalPlan().collectLeaves()).stream()
            .allMatch(
                leaf ->
                    leaf instanceof DataSourceV2ScanRelation relation
                        && relation.scan() instanceof AggregateScan);
  }
}
