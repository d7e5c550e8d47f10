package dev.nyala.internal.write;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One write's staged rows, kept routed for the layout that they are to be committed to. */
final class Part {
  /** Merging more runs than this at once would take too much memory, so they are sorted anew. */
  private static final int MAX_REWRITTEN_RUNS = 16;

  final Tally tally = new Tally();
  final List<FileSlice> badRows = new ArrayList<>();
  final List<String> files = new ArrayList<>();
  private final StagePlan plan;
  private final Map<Slot, List<Run>> runs = new LinkedHashMap<>();
  private final Set<Slot> compacted = new HashSet<>();

  /** The layout by which rows were last routed. A range of theirs that it lacks is automatic. */
  private Layout routedBy;

  Part(StagePlan plan, List<Staged> staged) {
    this.plan = plan;
    this.routedBy = plan.shape.layout();
    staged.stream().sorted(Comparator.comparingInt(each -> each.partition)).forEach(this::add);
  }

  private void add(Staged staged) {
    tally.add(staged.tally);
    badRows.addAll(staged.badRows);
    files.addAll(staged.files);
    staged.runs.forEach(
        run -> runs.computeIfAbsent(run.slot(), slot -> new ArrayList<>()).add(run));
  }

  StagePlan plan() {
    return plan;
  }

  Map<Slot, List<Run>> runs() {
    return runs;
  }

  Set<List<Bytes>> rangeBounds() {
    return runs.keySet().stream()
        .map(slot -> List.of(slot.range().lower(), slot.range().upper()))
        .collect(Collectors.toSet());
  }

  Stream<Run> allRuns() {
    return runs.values().stream().flatMap(List::stream);
  }

  /**
   * Routes again the rows whose ranges are gone, and returns the shape with the ranges that they
   * add.
   */
  TableShape fitInto(TableShape shape, TaskRunner runner) {
    List<Slot> stale =
        runs.keySet().stream().filter(slot -> !fits(slot, shape) || isCrowded(slot)).toList();
    if (!stale.isEmpty()) {
      StagePlan rerouted =
          plan.routedBy(
              new TableShape(shape.definition().withSchema(plan.shape.schema()), shape.layout()));
      List<Restaging> tasks =
          stale.stream()
              .map(slot -> new Restaging(rerouted, runs.getOrDefault(slot, List.of())))
              .toList();
      List<Staged> restaged = runner.run("Sort rows for " + plan.table, tasks);
      stale.forEach(runs::remove);
      restaged.forEach(this::add);
      restaged.forEach(staged -> staged.runs.forEach(run -> compacted.add(run.slot())));
    }
    routedBy = shape.layout();
    Layout layout = shape.layout();
    int added = 0;
    for (Slot slot : runs.keySet()) {
      if (layout.tabletOf(slot).isEmpty()) {
        Stager.checkNewRanges(plan.table, shape.definition(), ++added);
        layout = layout.with(slot.range());
        Partitioning.checkTabletCount(layout.tabletCount());
      }
    }
    return added == 0 ? shape : new TableShape(shape.definition(), layout);
  }

  private boolean fits(Slot slot, TableShape shape) {
    if (shape.layout().tabletOf(slot).isPresent()) {
      return true;
    }
    // An automatic range stands only if routing its rows now would make just that range.
    Range range = slot.range();
    TableDefinition table = shape.definition();
    return routedBy.tabletOf(slot).isEmpty()
        && shape.layout().overlapping(range.lower(), range.upper()).isEmpty()
        && table
            .autoRanges()
            .filter(
                rule ->
                    !range.lower().isEmpty()
                        && rule.fitting(range.lower(), shape.layout()).equals(range))
            .isPresent();
  }

  private boolean isCrowded(Slot slot) {
    List<Run> all = runs.getOrDefault(slot, List.of());
    return !compacted.contains(slot)
        && all.stream()
                .filter(
                    run ->
                        !(run.place() instanceof Run.OwnFile
                            && run.distinct()
                            && plan.format.isPlain()))
                .count()
            > MAX_REWRITTEN_RUNS;
  }

  /** Stages one slot's runs again, in order. */
  private record Restaging(StagePlan plan, List<Run> runs) implements Task<Staged> {
    @Override
    public Staged call() {
      List<SortedRows> sources =
          runs.stream().map(run -> run.open(plan.destination.files(), column -> column)).toList();
      try (Stager stager = plan.open(0);
          BatchReader rows = new ChainedRows(sources, plan.format.stored())) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          stager.addStaged(batch);
        }
        return stager.finish();
      }
    }
  }
}
