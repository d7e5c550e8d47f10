package dev.nyala.spark.read;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Plans the projections and filters over a lookup on the driver too. Spark would start a job for as
 * little as a renamed column.
 */
final class OnTheDriver extends SparkStrategy {
  @Override
  public scala.collection.immutable.Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> plans = new ArrayList<>();
    if (isRowByRow(plan)
        && readsOnTheDriver(plan)
        && evaluated(plan) instanceof LocalRelation result) {
      plans.add(new LocalTableScanExec(result.output(), result.data(), Option.empty()));
    }
    return CollectionConverters.asScala(plans).toSeq();
  }

  private static boolean isRowByRow(LogicalPlan plan) {
    return plan instanceof Project
        || plan instanceof org.apache.spark.sql.catalyst.plans.logical.Filter;
  }

  private static boolean readsOnTheDriver(LogicalPlan plan) {
    return isRowByRow(plan)
        ? readsOnTheDriver(plan.children().head())
        : plan instanceof DataSourceV2ScanRelation relation
            && relation.scan() instanceof DriverScan;
  }

  /** The plan's rows, as far up as Spark can compute them here. */
  private static LogicalPlan evaluated(LogicalPlan plan) {
    if (plan instanceof DataSourceV2ScanRelation relation) {
      List<InternalRow> rows = List.of(((DriverScan) relation.scan()).rows());
      return new LocalRelation(
          plan.output(), CollectionConverters.asScala(rows).toSeq(), false, Option.empty());
    }
    return ConvertToLocalRelation.apply(plan.mapChildren(OnTheDriver::evaluated));
  }
}
