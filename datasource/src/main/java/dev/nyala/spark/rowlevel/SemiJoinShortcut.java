package dev.nyala.spark.rowlevel;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;

/**
 * Drops the target rows that match no source row before the join. Spark cannot broadcast the source
 * of the outer join itself, but it can broadcast the source's keys for this semi-join.
 */
final class SemiJoinShortcut {
  /** Steps that are cheap to run twice, and then give the same rows. */
  private static final Set<Class<?>> REPEATABLE =
      Set.of(
          Project.class,
          Filter.class,
          SubqueryAlias.class,
          View.class,
          Union.class,
          Range.class,
          LocalRelation.class);

  private SemiJoinShortcut() {}

  static Optional<LogicalPlan> plan(MergeJoin merge) {
    if (!merge.source().deterministic() || !isRepeatable(merge.source())) {
      return Optional.empty();
    }
    return merge.matches().stream()
        .map(MergeJoin.Match::term)
        .reduce(And::new)
        .map(condition -> withTargetRowsThatMatch(merge, condition));
  }

  private static LogicalPlan withTargetRowsThatMatch(MergeJoin merge, Expression condition) {
    LogicalPlan matched =
        new Join(
            merge.target().child(),
            merge.source(),
            LeftSemi$.MODULE$,
            Option.apply(condition),
            JoinHint.NONE());
    return merge
        .rows()
        .withNewChildInternal(
            merge
                .join()
                .withNewChildrenInternal(
                    merge.target().withNewChildInternal(matched), merge.source()));
  }

  private static boolean isRepeatable(LogicalPlan plan) {
    boolean readsFiles =
        plan instanceof LogicalRelation files && files.relation() instanceof HadoopFsRelation;
    return (readsFiles || REPEATABLE.contains(plan.getClass()))
        && plan.subqueries().isEmpty()
        && asJava(plan.children()).stream().allMatch(SemiJoinShortcut::isRepeatable);
  }
}
