package dev.nyala.internal.upkeep;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.Bytes;
import java.util.Collection;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * What writers do after their commit, so that nobody has to schedule it. It never fails a write.
 */
public final class Upkeep {
  private static final long MIN_BUDGET_BYTES = 128L << 20;

  private Upkeep() {}

  /**
   * Compacts in proportion to what was written, drops ranges past their retention, and cleans up.
   */
  public static void afterWrite(
      StoredTable table,
      Snapshot committed,
      Collection<TabletId> written,
      long writtenBytes,
      TaskRunner runner) {
    attempt(
        table,
        "compaction",
        () ->
            compact(
                table, committed, written, Math.max(MIN_BUDGET_BYTES, 4 * writtenBytes), runner));
    attempt(table, "range retention", () -> dropExpiredRanges(table, committed));
    if (Cleanup.isDue(table, committed)) {
      attempt(table, "clean-up", () -> table.log().unlessBusy(() -> Cleanup.run(table)));
    }
  }

  private static void compact(
      StoredTable table,
      Snapshot committed,
      Collection<TabletId> written,
      long budgetBytes,
      TaskRunner runner) {
    if (written.stream().anyMatch(id -> !CompactionPolicy.pick(committed.tablet(id)).isEmpty())) {
      table
          .log()
          .unlessBusy(
              () -> {
                Snapshot latest = table.latest();
                Compaction.run(
                    table,
                    latest,
                    written.stream().map(latest::tablet).toList(),
                    CompactionPolicy::pick,
                    budgetBytes,
                    runner);
              });
    }
  }

  private static void dropExpiredRanges(StoredTable table, Snapshot committed) {
    if (!expiredRanges(table, committed).isEmpty()) {
      table.commit(
          "range retention",
          edit -> {
            List<Layout.Entry> expired = expiredRanges(table, edit.base());
            Layout layout = edit.base().layout();
            for (Layout.Entry entry : expired) {
              layout = layout.without(entry.id());
            }
            edit.setShape(new TableShape(edit.base().definition(), layout));
            edit.note("ranges_dropped", expired.size());
            return !expired.isEmpty();
          });
    }
  }

  private static List<Layout.Entry> expiredRanges(StoredTable table, Snapshot snapshot) {
    return snapshot
        .definition()
        .retentionCutoff(table.clock().instant())
        .map(
            cutoff ->
                snapshot.layout().overlapping(Bytes.EMPTY, cutoff).stream()
                    .filter(entry -> !entry.range().endsAfter(cutoff))
                    .toList())
        .orElse(List.of());
  }

  private static void attempt(StoredTable table, String what, Runnable step) {
    try {
      step.run();
    } catch (Exception | OutOfMemoryError e) {
      // Spark throws checked exceptions that it does not declare.
      LoggerFactory.getLogger(Upkeep.class)
          .warn(
              "The write to table '{}' is committed, but its {} failed and is left to a later write: {}",
              table.name(),
              what,
              e.toString());
    }
  }
}
