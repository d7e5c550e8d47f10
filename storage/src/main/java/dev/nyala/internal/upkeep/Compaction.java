package dev.nyala.internal.upkeep;

import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Merges row sets and drops their dead rows, beside any number of writers. Rows keep their
 * versions.
 */
public final class Compaction {
  /** Up to this much is merged here sooner than a job could start. */
  private static final long MAX_LOCAL_BYTES = 4 << 20;

  /** What a compaction did. */
  public record Result(
      long version, int filesBefore, int filesAfter, long bytesBefore, long bytesAfter) {}

  private final StoredTable table;
  private final Snapshot begin;
  private final List<Merge> merges;
  private final TaskRunner runner;
  private final Set<String> created = new HashSet<>();

  private Compaction(
      StoredTable table, Snapshot begin, Map<TabletId, List<RowSet>> inputs, TaskRunner runner) {
    TabletWriter.Destination destination = TabletWriter.Destination.of(table, begin);
    this.table = table;
    this.begin = begin;
    this.merges =
        inputs.entrySet().stream()
            .map(
                each ->
                    new Merge(
                        destination,
                        begin.schema(),
                        each.getKey(),
                        begin.layout().slotOf(each.getKey()),
                        each.getValue()))
            .toList();
    this.runner =
        inputs.values().stream().mapToLong(CompactionPolicy::liveBytes).sum() <= MAX_LOCAL_BYTES
            ? TaskRunner.LOCAL
            : runner;
  }

  /** Leaves each tablet with as few files as can be, and no dead rows. */
  public static Result full(StoredTable table, TaskRunner runner) {
    return table.rewrite(before -> full(table, before, runner));
  }

  private static Result full(StoredTable table, Snapshot before, TaskRunner runner) {
    Snapshot after =
        run(table, before, before.tablets(), CompactionPolicy::pickAll, Long.MAX_VALUE, runner);
    ToIntFunction<Snapshot> files =
        snapshot -> snapshot.tablets().stream().mapToInt(tablet -> tablet.rowSets().size()).sum();
    ToLongFunction<Snapshot> bytes =
        snapshot -> snapshot.tablets().stream().mapToLong(Tablet::bytes).sum();
    return new Result(
        after.version(),
        files.applyAsInt(before),
        files.applyAsInt(after),
        bytes.applyAsLong(before),
        bytes.applyAsLong(after));
  }

  /** Compacts what the policy picks, the most crowded tablets first, until the budget is spent. */
  static Snapshot run(
      StoredTable table,
      Snapshot begin,
      Collection<Tablet> tablets,
      Function<Tablet, List<RowSet>> policy,
      long budgetBytes,
      TaskRunner runner) {
    Map<TabletId, List<RowSet>> inputs = new LinkedHashMap<>();
    long spent = 0;
    for (Tablet tablet :
        tablets.stream()
            .sorted(Comparator.comparingInt(tablet -> -tablet.rowSets().size()))
            .toList()) {
      List<RowSet> picked = spent < budgetBytes ? policy.apply(tablet) : List.of();
      if (!picked.isEmpty()) {
        inputs.put(tablet.id(), picked);
        spent += CompactionPolicy.liveBytes(picked);
      }
    }
    return inputs.isEmpty() ? begin : new Compaction(table, begin, inputs, runner).commit();
  }

  private Snapshot commit() {
    List<Rewritten> copies = run("Compact " + table.name(), merges);
    return table.commitNewFiles("compact", begin.version(), created, edit -> swap(edit, copies));
  }

  private boolean swap(Edit edit, List<Rewritten> copies) {
    List<TabletId> tablets = new ArrayList<>();
    List<CatchUp> catchUps = new ArrayList<>();
    for (int i = 0; i < merges.size(); i++) {
      Merge merge = merges.get(i);
      List<RowSet> now =
          CatchUp.replaceable(
              table.files(), merge.inputs(), RowSet.finder(edit.tablet(merge.tablet()).rowSets()));
      if (!now.isEmpty()) {
        tablets.add(merge.tablet());
        catchUps.add(
            new CatchUp(
                merge.destination(),
                begin.schema(),
                merge.slot(),
                merge.inputs(),
                now,
                copies.get(i).rowSets()));
      }
    }
    Iterator<Rewritten> caughtUp =
        run(
                "Catch up with writes to " + table.name(),
                catchUps.stream().filter(CatchUp::isNeeded).toList())
            .iterator();
    for (int i = 0; i < tablets.size(); i++) {
      CatchUp catchUp = catchUps.get(i);
      Tablet tablet = edit.tablet(tablets.get(i));
      List<RowSet> rowSets = new ArrayList<>(tablet.rowSets());
      rowSets.removeAll(Set.copyOf(catchUp.now()));
      rowSets.addAll(catchUp.isNeeded() ? caughtUp.next().rowSets() : catchUp.copies());
      edit.setTablet(tablet.withRowSets(rowSets));
    }
    edit.note("tablets", tablets.size());
    return !tablets.isEmpty();
  }

  private List<Rewritten> run(String description, List<? extends Task<Rewritten>> tasks) {
    List<Rewritten> results = tasks.isEmpty() ? List.of() : runner.run(description, tasks);
    results.forEach(result -> created.addAll(result.files()));
    return results;
  }
}
