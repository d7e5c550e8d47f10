package dev.nyala.spark.rowlevel;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Spark's plan for a MERGE that may insert and has no NOT MATCHED BY SOURCE clause: every source
 * row, with the target row that it matches if there is one.
 *
 * @param target the target's rows, with the columns by which Spark marks them
 */
record MergeJoin(MergeRows rows, Join join, Project target, LogicalPlan source) {
  /** One term of the ON condition that equates a value of the target with one of the source. */
  record Match(Expression term, Expression ofTarget, Expression ofSource) {}

  static Optional<MergeJoin> of(MergeRows rows) {
    return rows.child() instanceof Join join
            && join.joinType().equals(RightOuter$.MODULE$)
            && join.condition().isDefined()
            && join.left() instanceof Project target
        ? Optional.of(new MergeJoin(rows, join, target, join.right()))
        : Optional.empty();
  }

  /** The parts of the ON condition, all of which must hold. */
  List<Expression> terms() {
    return terms(join.condition().get()).toList();
  }

  private static Stream<Expression> terms(Expression condition) {
    return condition instanceof And
        ? asJava(condition.children()).stream().flatMap(MergeJoin::terms)
        : Stream.of(condition);
  }

  List<Match> matches() {
    List<Match> matches = new ArrayList<>();
    for (Expression term : terms()) {
      if (term instanceof EqualTo || term instanceof EqualNullSafe) {
        Expression left = term.children().apply(0);
        Expression right = term.children().apply(1);
        if (dependsOnlyOn(target, left) && dependsOnlyOn(source, right)) {
          matches.add(new Match(term, left, right));
        } else if (dependsOnlyOn(target, right) && dependsOnlyOn(source, left)) {
          matches.add(new Match(term, right, left));
        }
      }
    }
    return matches;
  }

  static boolean dependsOnlyOn(LogicalPlan side, Expression value) {
    return value.deterministic() && value.references().subsetOf(side.outputSet());
  }
}
