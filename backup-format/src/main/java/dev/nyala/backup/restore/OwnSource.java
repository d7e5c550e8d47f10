package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.Checksums;
import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.PartFile;
import dev.nyala.backup.load.Rows;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Upkeep;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A chain with Nyala's manifests, whose files a table can take over as they are. */
record OwnSource(Chain chain, TaskRunner runner) implements Source {
  private Manifest last() {
    return chain.last().manifest();
  }

  @Override
  public TableSpec spec() {
    return last().shape().toSpec();
  }

  @Override
  public void replace(StoredTable table, TableSpec spec, Consumer<Snapshot> check) {
    Snapshot begin = table.latest();
    List<RebuildTask.Rebuilt> rebuilt =
        rebuild(
            table,
            begin,
            0,
            shape(spec, Layout.EMPTY.withNextRangeId(begin.layout().nextRangeId())));
    commit(
        table,
        begin,
        rebuilt,
        edit -> {
          check.accept(edit.base());
          // A range that a writer added meanwhile has taken an id, so number them now.
          TableShape shape =
              shape(spec, Layout.EMPTY.withNextRangeId(edit.base().layout().nextRangeId()));
          edit.replaceShape(shape);
          return shape;
        });
  }

  @Override
  public void advance(StoredTable table, Snapshot standby, int from, TableSpec spec) {
    Map<Long, Integer> births = TabletHistory.births(chain.manifests());
    Set<Range> continuing =
        last().shape().layout().entries().stream()
            .filter(entry -> births.getOrDefault(entry.id(), from) < from)
            .map(Layout.Entry::range)
            .collect(Collectors.toSet());
    Layout kept = standby.layout();
    for (Layout.Entry entry : standby.layout().entries()) {
      kept = continuing.contains(entry.range()) ? kept : kept.without(entry.id());
    }
    TableShape shape = shape(spec, kept);
    List<RebuildTask.Rebuilt> rebuilt = rebuild(table, standby, from, shape);
    Snapshot committed =
        commit(
            table,
            standby,
            rebuilt,
            edit -> {
              RestoreMark.requireUnchanged(table, standby, edit.base());
              edit.setShape(shape);
              return shape;
            });
    List<TabletId> written =
        rebuilt.stream().map(done -> idsIn(shape).apply(done.tablet().id())).toList();
    Upkeep.afterWrite(table, committed, written, chain.bytesFrom(from), runner);
  }

  /**
   * The backup's shape. A range keeps the id that it has in the layout, or else its own if it can.
   */
  private TableShape shape(TableSpec spec, Layout existing) {
    Layout layout = existing;
    for (Layout.Entry entry :
        last().shape().layout().entries().stream()
            .sorted(Comparator.comparingLong(Layout.Entry::id))
            .toList()) {
      if (existing.tabletOf(new Slot(entry.range(), 0)).isEmpty()) {
        layout = layout.withNextRangeId(entry.id()).with(entry.range());
      }
    }
    TableDefinition definition = TableShape.create(spec, 0).definition();
    return new TableShape(
        definition.withNextColumnId(last().shape().definition().nextColumnId()), layout);
  }

  /** Turns a tablet's id in the backup into its id in a restored shape. */
  private UnaryOperator<TabletId> idsIn(TableShape shape) {
    return id -> shape.layout().tabletOf(last().shape().layout().slotOf(id)).orElseThrow();
  }

  /** The results are under the tablets' ids in the backup. */
  private List<RebuildTask.Rebuilt> rebuild(
      StoredTable table, Snapshot begin, int from, TableShape shape) {
    List<TabletHistory> histories = TabletHistory.of(chain, from);
    Set<PartFile> needed =
        histories.stream()
            .flatMap(history -> history.parts().stream())
            .map(StoredPart::file)
            .collect(Collectors.toSet());
    Checksums.verify(
        chain.points().subList(from, chain.points().size()),
        file -> !needed.contains(file),
        runner);
    TabletWriter.Destination destination =
        new TabletWriter.Destination(table.files(), begin.version(), shape.definition().replicas());
    UnaryOperator<TabletId> ids = idsIn(shape);
    List<RebuildTask> tasks = new ArrayList<>();
    for (TabletHistory history : histories) {
      Tablet start = new Tablet(history.id(), begin.tablet(ids.apply(history.id())).rowSets(), 0);
      tasks.add(
          new RebuildTask(
              destination,
              last().shape().layout().slotOf(history.id()),
              shape.schema(),
              start,
              history));
    }
    return runner.run("Restore of " + table.name(), tasks);
  }

  private Snapshot commit(
      StoredTable table,
      Snapshot begin,
      List<RebuildTask.Rebuilt> rebuilt,
      Function<Edit, TableShape> reshape) {
    Set<String> created =
        rebuilt.stream().flatMap(tablet -> tablet.created().stream()).collect(Collectors.toSet());
    return table.commitNewFiles(
        RestoreMark.OPERATION,
        begin.version(),
        created,
        edit -> {
          fill(edit, reshape.apply(edit), rebuilt);
          return true;
        });
  }

  private void fill(Edit edit, TableShape shape, List<RebuildTask.Rebuilt> rebuilt) {
    UnaryOperator<TabletId> ids = idsIn(shape);
    rebuilt.forEach(
        done ->
            edit.setTablet(
                edit.tablet(ids.apply(done.tablet().id())).withRowSets(done.tablet().rowSets())));
    last()
        .lastAutoIds()
        .forEach(
            (id, lastAutoId) ->
                edit.setTablet(edit.tablet(ids.apply(id)).withLastAutoId(lastAutoId)));
    long rows =
        shape.layout().entries().stream()
            .flatMap(entry -> entry.tablets().stream())
            .mapToLong(id -> edit.tablet(id).liveRows())
            .sum();
    if (rows != last().tableRows()) {
      throw new DamagedBackupException(
          chain.last().path(),
          "gives %d rows, but the table had %d".formatted(rows, last().tableRows()));
    }
    RestoreMark.note(edit, chain);
  }

  @Override
  public List<Rows> rows(List<Column> columns) {
    Checksums.verify(chain.points(), file -> true, runner);
    List<Column> keyColumns = last().schema().keyColumns();
    Stream<Rows> current =
        TabletHistory.of(chain, 0).stream()
            .flatMap(history -> NewestRows.groups(history.parts(), columns).stream())
            .<Rows>map(group -> new Folded(group, columns, keyColumns));
    return Stream.concat(LeftBehind.in(chain, columns).stream(), current).toList();
  }

  private record Folded(List<StoredPart> newestFirst, List<Column> columns, List<Column> keyColumns)
      implements Rows {
    @Override
    public BatchReader open() {
      return NewestRows.of(newestFirst, columns, keyColumns);
    }
  }
}
