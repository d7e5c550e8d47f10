package dev.nyala.internal.repartition;

import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.partition.Router;
import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.CatchUp;
import dev.nyala.internal.upkeep.Rewritten;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.write.Run;
import dev.nyala.internal.write.RunWriter;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Replaces some ranges by others that cover the same keys, beside any number of writers. It is a
 * compaction into new tablets: rows keep their versions, so no change read or stream notices.
 */
final class Relayout {
  /** Some ranges of the table, and those that take their place. */
  record Plan(List<Layout.Entry> before, List<Range> after) {}

  private record Routed(List<Run> runs, List<String> files) implements Serializable {}

  /** Copies row sets' live rows to the slots of the new ranges. */
  private record Route(TabletWriter.Destination destination, TableShape target, List<RowSet> inputs)
      implements Task<Routed> {
    @Override
    public Routed call() {
      Schema schema = target.schema();
      List<Column> columns =
          Columns.union(
              Columns.union(schema.keyColumns(), schema.columns()), List.of(HiddenColumns.VERSION));
      int[] key = IntStream.range(0, schema.keyIds().size()).toArray();
      Router router = new Router(target);
      try (RunWriter writer = new RunWriter(destination, schema, columns, RunWriter.Few.OWN_FILE);
          BatchReader rows = ChainedRows.live(destination.files(), inputs, columns)) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          writer.add(batch, router.route(batch.select(key)), router.slots());
        }
        List<String> files = new ArrayList<>();
        return new Routed(writer.finish(files), files);
      }
    }

    @Override
    public List<String> preferredHosts() {
      return Tablet.hostsOf(inputs);
    }
  }

  private record Copy(Route task, Map<Slot, List<RowSet>> outputs) {}

  private final StoredTable table;
  private final Snapshot begin;
  private final Plan plan;
  private final TaskRunner runner;
  private final TabletWriter.Destination destination;
  private final Layout newRanges;
  private final List<Copy> copies = new ArrayList<>();
  private final Set<String> created = new HashSet<>();

  Relayout(StoredTable table, Snapshot begin, Plan plan, TaskRunner runner) {
    this.table = table;
    this.begin = begin;
    this.plan = plan;
    this.runner = runner;
    this.destination = TabletWriter.Destination.of(table, begin);
    Layout layout = Layout.EMPTY;
    for (Range range : plan.after()) {
      layout = layout.with(range);
    }
    this.newRanges = layout;
  }

  Snapshot commit(String operation) {
    if (plan.before().isEmpty()) {
      return begin;
    }
    // The bulk is copied first, because others may wait for the commit's attempts.
    copy(begin, rowSetsToCopy(begin));
    return table.commitNewFiles(operation, begin.version(), created, this::swap);
  }

  private boolean swap(Edit edit) {
    Snapshot base = edit.base();
    Layout layout = newLayout(base);
    Map<TabletId, List<RowSet>> uncopied = rowSetsToCopy(base);
    Function<RowSet, Optional<RowSet>> present =
        RowSet.finder(uncopied.values().stream().flatMap(List::stream).toList());
    Set<RowSet> covered = new HashSet<>();
    List<CatchUp> catchUps = new ArrayList<>();
    for (Copy copy : copies) {
      List<RowSet> now =
          CatchUp.replaceable(table.files(), copy.task().inputs(), present).stream()
              .filter(covered::add)
              .toList();
      if (!now.isEmpty()) {
        copy.outputs()
            .forEach(
                (slot, rowSets) ->
                    catchUps.add(
                        new CatchUp(
                            destination, base.schema(), slot, copy.task().inputs(), now, rowSets)));
      }
    }
    Map<Slot, List<RowSet>> contents = new HashMap<>();
    BiConsumer<Slot, List<RowSet>> add =
        (slot, rowSets) ->
            contents.computeIfAbsent(slot, first -> new ArrayList<>()).addAll(rowSets);
    Iterator<Rewritten> caughtUp =
        catchUp(catchUps.stream().filter(CatchUp::isNeeded).toList()).iterator();
    catchUps.forEach(
        each ->
            add.accept(each.slot(), each.isNeeded() ? caughtUp.next().rowSets() : each.copies()));
    uncopied.replaceAll(
        (id, rowSets) -> rowSets.stream().filter(rowSet -> !covered.contains(rowSet)).toList());
    copy(base, uncopied).forEach(copy -> copy.outputs().forEach(add));

    long lastAutoId = 0;
    for (Layout.Entry entry : plan.before()) {
      for (Tablet tablet : base.tablets(entry.id())) {
        enclosing(entry)
            .ifPresent(
                range -> add.accept(new Slot(range, tablet.id().bucket()), tablet.rowSets()));
        lastAutoId = Math.max(lastAutoId, tablet.lastAutoId());
      }
    }
    edit.setShape(new TableShape(base.definition(), layout));
    for (Range range : plan.after()) {
      for (int bucket = 0; bucket < range.tabletCount(); bucket++) {
        Slot slot = new Slot(range, bucket);
        edit.setTablet(
            new Tablet(
                layout.tabletOf(slot).orElseThrow(),
                contents.getOrDefault(slot, List.of()),
                lastAutoId));
      }
    }
    edit.note("ranges_before", plan.before().size());
    edit.note("ranges_after", plan.after().size());
    return true;
  }

  private Layout newLayout(Snapshot base) {
    Layout layout = base.layout();
    for (Layout.Entry entry : plan.before()) {
      if (layout.find(entry.id()).isEmpty() || base.generation() != begin.generation()) {
        throw conflict();
      }
      layout = layout.without(entry.id());
    }
    for (Range range : plan.after()) {
      if (!layout.overlapping(range.lower(), range.upper()).isEmpty()) {
        throw conflict();
      }
      layout = layout.with(range);
    }
    long tablets = layout.tabletCount();
    table.explained(() -> Partitioning.checkTabletCount(tablets));
    return layout;
  }

  private WriteConflictException conflict() {
    return new WriteConflictException(
        "The ranges of table '%s' were changed by someone else meanwhile. Nothing was changed; look at them and try again."
            .formatted(table.name()));
  }

  /** The new range that can take an old one's files as they are, bucket for bucket. */
  private Optional<Range> enclosing(Layout.Entry old) {
    return newRanges
        .covering(old.range().lower())
        .map(Layout.Entry::range)
        .filter(range -> range.encloses(old.range()) && range.hash().equals(old.range().hash()));
  }

  private Map<TabletId, List<RowSet>> rowSetsToCopy(Snapshot snapshot) {
    return plan.before().stream()
        .filter(entry -> enclosing(entry).isEmpty())
        .flatMap(entry -> snapshot.tablets(entry.id()).stream())
        .collect(Collectors.toMap(Tablet::id, Tablet::rowSets, (one, other) -> one, TreeMap::new));
  }

  private List<Copy> copy(Snapshot snapshot, Map<TabletId, List<RowSet>> inputs) {
    TableShape target = new TableShape(snapshot.definition(), newRanges);
    List<Route> tasks =
        inputs.values().stream()
            .filter(rowSets -> !rowSets.isEmpty())
            .map(rowSets -> new Route(destination, target, rowSets))
            .toList();
    List<Routed> results =
        tasks.isEmpty() ? List.of() : runner.run("Repartition " + table.name(), tasks);
    List<Copy> made = new ArrayList<>();
    for (int i = 0; i < tasks.size(); i++) {
      created.addAll(results.get(i).files());
      made.add(
          new Copy(
              tasks.get(i),
              results.get(i).runs().stream()
                  .collect(
                      Collectors.groupingBy(
                          Run::slot,
                          Collectors.mapping(
                              run -> ((Run.OwnFile) run.place()).rowSet(), Collectors.toList())))));
    }
    copies.addAll(made);
    return made;
  }

  private List<Rewritten> catchUp(List<CatchUp> tasks) {
    List<Rewritten> results =
        tasks.isEmpty() ? List.of() : runner.run("Catch up with writes to " + table.name(), tasks);
    results.forEach(result -> created.addAll(result.files()));
    return results;
  }
}
