package dev.nyala.spark.read;

import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Plans the projections and filters over a lookup on the driver too. Spark would start a job for as
 * little as a renamed column.
 */
final class OnTheDriver extends SparkStrategy {
  private final SparkSession spark;

  OnTheDriver(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return isRowByRow(plan)
            && readsOnTheDriver(plan)
            && evaluated(plan) instanceof LocalRelation result
        ? spark.sessionState().planner().BasicOperators().apply(result)
        : CollectionConverters.asScala(List.<SparkPlan>of()).toSeq();
  }

  private static boolean isRowByRow(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter;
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
