package dev.nyala.spark.rowlevel;

import dev.nyala.schema.Schema;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Spares MERGE the shuffle of its whole target, which Spark plans for any MERGE that may insert. A
 * MERGE that fits no shortcut keeps Spark's plan, with the same result.
 */
public final class MergeShortcuts extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof WriteDelta write && write.operation() instanceof KeyedOperation operation) {
      return write.withNewChildInternal(shorten(write.query(), operation.schema()));
    }
    return plan;
  }

  private static LogicalPlan shorten(LogicalPlan query, Schema schema) {
    if (!(query instanceof MergeRows rows)) {
      return query.mapChildren(child -> shorten(child, schema));
    }
    return MergeJoin.of(rows)
        .flatMap(merge -> UpsertShortcut.plan(merge, schema).or(() -> SemiJoinShortcut.plan(merge)))
        .orElse(query);
  }
}
