package dev.nyala.spark.read;

import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;

/** What the scans of one query share while Spark plans it. */
public final class PlannedQuery {
  /** Spark has one tracker for each query that it plans. */
  private static final Map<QueryPlanningTracker, PlannedQuery> BY_TRACKER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Map<TableLog, Snapshot> versions = new ConcurrentHashMap<>();
  private volatile boolean hasJoin;
  private volatile boolean isRecursive;

  private PlannedQuery() {}

  /** The query that this thread is planning, or else one that shares nothing. */
  public static PlannedQuery current() {
    Option<QueryPlanningTracker> tracker = QueryPlanningTracker.get();
    return tracker.isEmpty()
        ? new PlannedQuery()
        : BY_TRACKER.computeIfAbsent(tracker.get(), first -> new PlannedQuery());
  }

  /**
   * The latest version when the query first asked, whatever has committed since. It may be that of
   * a dropped table.
   */
  public Snapshot versionOf(StoredTable table) {
    return versions.computeIfAbsent(table.log(), TableLog::latest);
  }

  boolean hasJoin() {
    return hasJoin;
  }

  boolean isRecursive() {
    return isRecursive;
  }

  /**
   * An optimiser rule that changes nothing, and tells the scans whether and how they are joined.
   */
  static final class NoteJoins extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      if (plan.containsPattern(TreePattern.JOIN())) {
        current().hasJoin = true;
        // By name, because Spark 4.0 has no recursive queries.
        if (plan.exists(node -> node.nodeName().equals("UnionLoop"))) {
          current().isRecursive = true;
        }
      }
      return plan;
    }
  }
}
