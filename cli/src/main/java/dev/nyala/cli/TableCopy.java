package dev.nyala.cli;

import dev.nyala.backup.format.RowAction;
import dev.nyala.backup.load.ColumnChanges;
import dev.nyala.backup.load.ColumnMatch;
import dev.nyala.backup.load.Loader;
import dev.nyala.backup.load.Rows;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.scan.ChangeType;
import dev.nyala.internal.scan.Changes;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import dev.nyala.schema.WriteResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Writes the rows of a snapshot that pass a filter into another table.
 *
 * @param operation none to copy no rows
 */
record TableCopy(
    StoredTable source,
    Snapshot snapshot,
    Filter filter,
    Optional<Operation> operation,
    TaskRunner runner) {
  private static final String LABEL = "copy";

  WriteResult into(StoredTable destination, Consumer<String> notices) {
    ColumnMatch match = match(destination, destination.latest(), List.of(), notices);
    return copyAll(match, match.write(List.of()));
  }

  /**
   * Copies what has changed since the last call for this destination and these predicates. The
   * destination commits the source's version with the rows, and the source pins it.
   */
  WriteResult catchUp(StoredTable destination, String predicates, Consumer<String> notices) {
    String application =
        "copy of "
            + source.id()
            + (predicates.isBlank() ? "" : " where " + Predicates.json(predicates));
    Snapshot current = destination.latest();
    if (current.epoch(application).isPresent()) {
      checkNotRewound(destination, application);
    }
    Optional<Snapshot> copied =
        current.epoch(application).map(version -> traceable(version, destination));
    List<Alteration> columnChanges =
        copied.map(earlier -> columnChanges(earlier.schema(), current.schema())).orElse(List.of());
    ColumnMatch match = match(destination, current, columnChanges, notices);
    Write.Builder write =
        match
            .write(copied.map(earlier -> newRanges(earlier, current)).orElse(List.of()))
            .epoch(application, snapshot.version())
            .during(edit -> edit.note(LABEL, application));
    WriteResult result =
        copied.isEmpty() ? copyAll(match, write) : copyChanges(copied.get(), match, write);
    try {
      source.pin("copy to " + destination.id(), snapshot.version());
    } catch (NyalaException e) {
      notices.accept(
          "the source cannot be pinned, so copy again before its history expires. "
              + e.getMessage());
    }
    return result;
  }

  /**
   * The ranges that the source has gained, for a destination that has its ranges on the same
   * columns.
   */
  private List<Alteration> newRanges(Snapshot copied, Snapshot destination) {
    if (!rangeColumns(destination).equals(rangeColumns(snapshot))) {
      return List.of();
    }
    Partitioning partitioning = new Partitioning(snapshot.definition());
    return snapshot.layout().notIn(copied.layout()).stream()
        .map(Layout.Entry::range)
        .filter(range -> destination.layout().overlapping(range.lower(), range.upper()).isEmpty())
        .<Alteration>map(range -> new Alteration.AddRange(partitioning.toSpec(range), true))
        .toList();
  }

  private static List<String> rangeColumns(Snapshot table) {
    return table.definition().rangeColumns().stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT) + " " + column.type())
        .toList();
  }

  private ColumnMatch match(
      StoredTable destination, Snapshot current, List<Alteration> first, Consumer<String> notices) {
    ColumnMatch match = new ColumnMatch(destination, current, snapshot.shape().toSpec(), first);
    if (current.liveRows() > 0) {
      match.notices().forEach(notices);
    }
    return match;
  }

  private WriteResult copyAll(ColumnMatch match, Write.Builder write) {
    List<Rows> tablets =
        ScanPlan.of(source, snapshot, match.columns(), operation.isPresent() ? filter : Filter.NONE)
            .scans()
            .stream()
            .<Rows>map(scan -> scan::open)
            .toList();
    return Loader.load(
        "Copy of " + source.name(),
        write.operation(operation.orElse(Operation.INSERT)).keepIds().label(LABEL).begin(),
        tablets,
        runner);
  }

  private WriteResult copyChanges(Snapshot copied, ColumnMatch match, Write.Builder write) {
    List<Column> columns = match.columns();
    Condition condition =
        Condition.bind(filter, new Schema(columns, snapshot.schema().keyIds(), false));
    List<Rows> changes =
        Changes.between(source, copied, snapshot, columns).stream()
            .<Rows>map(scan -> scan::open)
            .map(rows -> rows.map(batch -> actions(batch, columns, condition)))
            .toList();
    return Loader.apply("Copy of " + source.name(), write.label(LABEL), changes, runner);
  }

  /**
   * A row that was updated out of the filter is deleted. Inserts and deletes of rows that do not
   * pass are left out, so that they cannot touch the destination's own rows.
   */
  private static Batch actions(Batch changes, List<Column> columns, Condition condition) {
    int[] passing = IntStream.range(0, changes.size()).toArray();
    int count =
        condition.retain(
            column -> changes.vector(Columns.place(column, columns)), passing, passing.length);
    IntPredicate passes = row -> Arrays.binarySearch(passing, 0, count, row) >= 0;
    LongVector types = (LongVector) changes.vector(columns.size());
    int[] kept =
        IntStream.range(0, changes.size())
            .filter(row -> passes.test(row) || types.get(row) == ChangeType.UPDATE.ordinal())
            .toArray();
    Batch actions = Batch.of(RowAction.appendedTo(columns), kept.length);
    actions.appendRows(RowAction.ofChanges(changes), kept, 0, kept.length);
    long[] codes = ((LongVector) actions.vector(columns.size())).values();
    for (int i = 0; i < kept.length; i++) {
      codes[i] = passes.test(kept[i]) ? codes[i] : RowAction.DELETE;
    }
    return actions;
  }

  /** What became of the copied columns that the destination still has. */
  private List<Alteration> columnChanges(Schema copied, Schema destination) {
    List<Column> present =
        copied.columns().stream()
            .filter(column -> destination.find(column.name()).isPresent())
            .toList();
    List<Alteration> steps =
        new ArrayList<>(ColumnChanges.between(present, snapshot.schema().columns()));
    // The destination's column may be wider already.
    for (Column column : present) {
      ColumnType own = destination.column(column.name()).type();
      snapshot
          .schema()
          .find(column.id())
          .filter(now -> now.type().widensTo(own))
          .ifPresent(now -> steps.remove(new Alteration.WidenColumn(now.name(), now.type())));
    }
    return steps;
  }

  /** The version that was last copied, if the source can tell what has changed since. */
  private Snapshot traceable(long version, StoredTable destination) {
    if (version < snapshot.generation() || !snapshot.keeps(version)) {
      throw untraceable(
          "Table '%s' no longer has the changes".formatted(source.name()), destination);
    }
    return source.at(version);
  }

  /** Its epoch outlives a rollback or a replacement, but the copied rows do not. */
  private static void checkNotRewound(StoredTable destination, String application) {
    List<CommitInfo> history = destination.history();
    long copiedIn =
        history.stream()
            .filter(commit -> application.equals(commit.summary().get(LABEL)))
            .mapToLong(CommitInfo::version)
            .max()
            .orElse(history.get(0).version());
    boolean rolledBack =
        history.stream()
            .filter(commit -> commit.version() > copiedIn)
            .map(commit -> commit.summary().get(StoredTable.ROLLED_BACK_TO))
            .anyMatch(target -> target != null && Long.parseLong(target) < copiedIn);
    if (rolledBack || destination.latest().generation() > copiedIn) {
      throw untraceable(
          "Table '%s' was rolled back or replaced".formatted(destination.name()), destination);
    }
  }

  private static InvalidInputException untraceable(String reason, StoredTable destination) {
    return new InvalidInputException(
        "%s since the last copy. Drop '%s' and copy again, or give another -dst_table."
            .formatted(reason, destination.name()));
  }
}
