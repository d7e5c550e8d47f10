package dev.nyala.internal.write;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.DamagedFileException;
import dev.nyala.error.RefusedRowsException;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.partition.TabletPruner;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Upkeep;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.schema.WriteResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves staged rows against the latest snapshot and commits them, again after each lost race.
 */
final class Publication {
  /** Up to this many rows cost less to resolve here than to send out as a job. */
  private static final int MAX_LOCAL_ROWS = 2_000;

  /** Says which part's rows were refused. Those before it were fine. */
  static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int part;
    final RefusedRowsException failure;

    Refused(int part, RefusedRowsException failure) {
      super(failure);
      this.part = part;
      this.failure = failure;
    }
  }

  /** Each part's result, and the upkeep that is due now. */
  record Published(List<WriteResult> results, Runnable upkeep) {}

  private record Resolved(Resolution task, Resolution.Outcome outcome) {}

  private final Intent intent;
  private final StoredTable table;
  private final List<Part> parts;
  private final TaskRunner runner;
  private final TabletWriter.Destination destination;
  private final BadRowsExport export;
  private final Map<Slot, Resolved> resolved = new HashMap<>();
  private final Set<String> created = new HashSet<>();
  private List<Tally> tallies = List.of();
  private Set<TabletId> touched = Set.of();

  Publication(Intent intent, List<Part> parts, TaskRunner runner) {
    this.intent = intent;
    this.table = intent.table();
    this.parts = parts;
    this.runner = runner;
    this.destination =
        parts.stream()
            .map(part -> part.plan().destination)
            .min(Comparator.comparingLong(TabletWriter.Destination::beginVersion))
            .orElseThrow();
    this.export = new BadRowsExport(intent.badRows());
  }

  /** Commits. On failure the parts' own files are left to the caller. */
  Published publish() {
    Snapshot committed;
    try {
      committed =
          table.commitNewFiles(intent.label(), destination.beginVersion(), created, this::attempt);
    } catch (CommitInDoubtException e) {
      throw e;
    } catch (RuntimeException e) {
      export.keepOnly(List.of());
      throw e;
    }
    List<Tablet> written = touched.stream().map(committed::tablet).toList();
    Set<String> used = written.stream().flatMap(Tablet::files).collect(Collectors.toSet());
    table
        .files()
        .discard(
            parts.stream()
                .flatMap(part -> part.files.stream())
                .filter(file -> !used.contains(file))
                .toList());
    long writtenBytes =
        written.stream()
            .flatMap(tablet -> tablet.rowSets().stream())
            .filter(rowSet -> rowSet.addedIn() == committed.version())
            .mapToLong(RowSet::bytes)
            .sum();

    return new Published(
        tallies.stream().map(tally -> tally.result(committed.version())).toList(),
        () -> Upkeep.afterWrite(table, committed, touched, writtenBytes, runner));
  }

  private boolean attempt(Edit edit) {
    try {
      return rebase(edit);
    } catch (DamagedFileException e) {
      Snapshot scanned = intent.scanned();
      if (scanned != null && !table.latest().keeps(scanned.version())) {
        throw intent.conflict("the version that was read expired");
      }
      if (table.latest().keeps(edit.base().version())) {
        throw e;
      }
      // Clean-up took files of a base that is out of date. This edit loses to the later commits.
      return true;
    }
  }

  private boolean rebase(Edit edit) {
    Snapshot base = edit.base();
    tallies = parts.stream().map(part -> new Tally()).toList();
    touched = new HashSet<>();
    Intent.Epoch epoch = intent.epoch();
    if (epoch != null) {
      if (base.epoch(epoch.application()).filter(last -> last >= epoch.number()).isPresent()) {
        export.keepOnly(List.of());
        return false;
      }
      edit.setEpoch(epoch.application(), epoch.number());
    }
    TableShape shape = intent.shapeOn(base);
    failIfRefused(parts.stream().map(part -> part.tally).toList());
    for (Part part : parts) {
      Set<List<Bytes>> aimedAt = part.rangeBounds();
      shape = part.fitInto(shape, runnerFor(part.allRuns().toList(), 0));
      if (intent.emptiesTouchedRanges() && !part.rangeBounds().equals(aimedAt)) {
        throw intent.conflict("its ranges were changed");
      }
    }
    if (intent.replacement() != null) {
      edit.replaceShape(shape);
    } else {
      edit.setShape(shape);
    }
    intent.during().accept(edit);

    List<FileSlice> badRows = new ArrayList<>();
    for (Resolution.Outcome outcome : resolve(plan(edit, shape))) {
      if (outcome.conflict() != null) {
        throw intent.conflict("another write changed the row " + outcome.conflict());
      }
      edit.setTablet(outcome.tablet());
      touched.add(outcome.tablet().id());
      outcome.tallies().forEach((part, tally) -> tallies.get(part).add(tally));
      badRows.addAll(outcome.badRows());
    }
    for (int part = 0; part < parts.size(); part++) {
      tallies.get(part).add(parts.get(part).tally);
      badRows.addAll(parts.get(part).badRows);
    }
    failIfRefused(tallies);
    // Before the commit, so that no crash can lose the refused rows of a write that took effect.
    export.keepOnly(badRows);
    note(edit);
    return !edit.isEmpty();
  }

  private void failIfRefused(List<Tally> byPart) {
    for (int part = 0; part < byPart.size() && intent.badRows() == null; part++) {
      if (byPart.get(part).refused() > 0) {
        throw new Refused(part, byPart.get(part).failure(table.name()));
      }
    }
  }

  /** Empties the tablets that are overwritten whole, and plans a task for each that needs one. */
  private List<Resolution> plan(Edit edit, TableShape shape) {
    Map<Slot, List<Source>> sources = sources(shape.schema());
    Condition erased =
        intent.replacement() != null
            ? Condition.FALSE
            : table.explained(() -> Condition.bind(intent.erased(), shape.schema()));
    if (intent.emptiesTouchedRanges()) {
      sources.keySet().forEach(slot -> intent.checkOverwritable(shape.definition(), slot.range()));
      sources.keySet().stream()
          .map(slot -> shape.layout().tabletOf(slot).orElseThrow().rangeId())
          .distinct()
          .forEach(range -> edit.base().tablets(range).forEach(tablet -> empty(edit, tablet)));
    }
    Set<Slot> erasedByRow = erase(edit, shape, erased);
    erasedByRow.forEach(slot -> sources.putIfAbsent(slot, List.of()));
    List<Column> badRowColumns =
        intent.badRows() == null
            ? null
            : presentColumns(parts.get(0).plan().input.columns(), shape.schema());
    List<Resolution> tasks = new ArrayList<>();
    sources.forEach(
        (slot, runs) -> {
          Tablet tablet = edit.tablet(shape.layout().tabletOf(slot).orElseThrow());
          tasks.add(
              new Resolution(
                  destination,
                  shape.schema(),
                  slot,
                  tablet,
                  runs,
                  erasedByRow.contains(slot) ? erased : Condition.FALSE,
                  sinceScan(slot, tablet, shape.schema()),
                  badRowColumns));
        });
    return tasks;
  }

  /** Empties the tablets whose rows all go, and returns those of which some may. */
  private Set<Slot> erase(Edit edit, TableShape shape, Condition erased) {
    Set<Slot> inPart = new LinkedHashSet<>();
    if (erased.equals(Condition.TRUE)) {
      edit.base().tablets().stream()
          .filter(tablet -> shape.layout().find(tablet.id().rangeId()).isPresent())
          .forEach(tablet -> empty(edit, tablet));
    } else if (!erased.equals(Condition.FALSE)) {
      Predicate<Range> goesWhole = TabletPruner.passedWhole(shape, erased);
      for (TabletId id : TabletPruner.prune(shape, erased)) {
        Tablet tablet = edit.tablet(id);
        Slot slot = shape.layout().slotOf(id);
        if (tablet.rowSets().isEmpty()) {
          continue;
        }
        if (goesWhole.test(slot.range())) {
          empty(edit, tablet);
        } else {
          inPart.add(slot);
        }
      }
    }
    return inPart;
  }

  private Map<Slot, List<Source>> sources(Schema schema) {
    Map<Slot, List<Source>> sources = new LinkedHashMap<>();
    for (int index = 0; index < parts.size(); index++) {
      RowFormat format = parts.get(index).plan().format;
      List<Integer> ids = intent.presentIds(format.given(), schema);
      for (Run run : parts.get(index).allRuns().toList()) {
        sources
            .computeIfAbsent(run.slot(), slot -> new ArrayList<>())
            .add(new Source(index, run, format, ids));
      }
    }
    return sources;
  }

  private List<Column> presentColumns(List<Column> staged, Schema schema) {
    return intent.presentIds(staged, schema).stream()
        .flatMap(id -> schema.find(id).stream())
        .toList();
  }

  private void empty(Edit edit, Tablet tablet) {
    tallies.get(0).deleted += edit.tablet(tablet.id()).liveRows();
    edit.setTablet(tablet.withRowSets(List.of()));
  }

  private @Nullable ChangeScan sinceScan(Slot slot, Tablet tablet, Schema schema) {
    Snapshot scanned = intent.scanned();
    if (scanned == null) {
      return null;
    }
    // After a change of layout these hold other keys too, but none that is written to this slot.
    List<RowSet> before = new ArrayList<>();
    for (Layout.Entry entry :
        scanned.layout().overlapping(slot.range().lower(), slot.range().upper())) {
      boolean hashesAlike = entry.range().hash().equals(slot.range().hash());
      Collection<Tablet> tablets =
          hashesAlike
              ? List.of(scanned.tablet(new TabletId(entry.id(), slot.bucket())))
              : scanned.tablets(entry.id());
      tablets.forEach(each -> before.addAll(each.rowSets()));
    }
    return new ChangeScan(
        table.files(), scanned.schema(), before, schema, tablet.rowSets(), schema.keyColumns());
  }

  /** Runs only the tasks that differ from those of the attempt before. */
  private List<Resolution.Outcome> resolve(List<Resolution> tasks) {
    List<Resolution> pending = new ArrayList<>();
    for (Resolution task : tasks) {
      Resolved earlier = resolved.get(task.slot());
      if (earlier == null || !earlier.task().equals(task)) {
        task.withoutReading()
            .ifPresentOrElse(
                outcome -> resolved.put(task.slot(), new Resolved(task, outcome)),
                () -> pending.add(task));
      }
    }
    List<Run> runs =
        pending.stream().flatMap(task -> task.sources().stream()).map(Source::run).toList();
    long scannedRows =
        pending.stream()
            .filter(task -> !task.erased().equals(Condition.FALSE))
            .mapToLong(task -> task.base().liveRows())
            .sum();
    List<Resolution.Outcome> outcomes =
        runnerFor(runs, scannedRows).run("Match keys of " + table.name(), pending);
    for (int i = 0; i < pending.size(); i++) {
      resolved.put(pending.get(i).slot(), new Resolved(pending.get(i), outcomes.get(i)));
      created.addAll(outcomes.get(i).files());
    }
    return tasks.stream()
        .map(task -> Objects.requireNonNull(resolved.get(task.slot())).outcome())
        .toList();
  }

  private TaskRunner runnerFor(List<Run> runs, long scannedRows) {
    boolean isSmall =
        runs.stream().mapToLong(Run::rows).sum() + scannedRows / 500 <= MAX_LOCAL_ROWS;
    return isSmall || runs.stream().anyMatch(run -> run.place() instanceof Run.InMemory)
        ? TaskRunner.LOCAL
        : runner;
  }

  private void note(Edit edit) {
    Tally total = new Tally();
    tallies.forEach(total::add);
    Map.of(
            "inserted",
            total.inserted,
            "updated",
            total.updated,
            "deleted",
            total.deleted,
            "skipped",
            total.skipped,
            "refused",
            total.refused())
        .forEach(
            (name, count) -> {
              if (count > 0) {
                edit.note(name, count);
              }
            });
  }
}
