package dev.nyala.spark.table;

import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import scala.Option;

/**
 * Gives all of a query's scans of one table the same version, whatever commits while it is planned.
 */
final class QuerySnapshots {
  /** Spark has one tracker for each query that it plans. */
  private static final Map<QueryPlanningTracker, Map<TableLog, Snapshot>> BY_QUERY =
      Collections.synchronizedMap(new WeakHashMap<>());

  private QuerySnapshots() {}

  /** The latest version, which may be that of a dropped table. */
  static Snapshot latest(StoredTable table) {
    Option<QueryPlanningTracker> query = QueryPlanningTracker.get();
    return query.isEmpty()
        ? table.log().latest()
        : BY_QUERY
            .computeIfAbsent(query.get(), first -> new ConcurrentHashMap<>())
            .computeIfAbsent(table.log(), TableLog::latest);
  }
}
