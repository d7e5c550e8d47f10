package dev.nyala.internal.repartition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.Changes;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.write.StagePlan;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Stager;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Swaps the rows of one range with all rows of another table of the same shape.
 *
 * <p>It takes a commit in each table. The first also pins the version before it, under a name that
 * says what is left to do; so a crash in between loses no rows, and running it again finishes it.
 */
public record Exchange(StoredTable table, StoredTable other, TaskRunner runner) {
  /** Stages one tablet's rows for a write to the other table. */
  private record Transfer(
      StagePlan plan,
      TableFiles files,
      Tablet tablet,
      List<Column> columns,
      Range bounds,
      List<Column> rangeColumns,
      String complaint)
      implements Task<Staged> {
    @Override
    public Staged call() {
      KeyCodec codec = new KeyCodec(rangeColumns);
      int[] places = Columns.places(rangeColumns, columns);
      try (Stager stager = plan.open(0);
          BatchReader rows = ChainedRows.live(files, tablet.rowSets(), columns)) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          BytesVector keys = new BytesVector(batch.size());
          codec.encode(batch.select(places), keys);
          for (int row = 0; row < keys.size(); row++) {
            if (!bounds.contains(keys.data(), keys.start(row), keys.length(row))) {
              throw new InvalidInputException(
                  "%s, such as %s. Nothing was exchanged. Delete those rows first."
                      .formatted(complaint, codec.describe(keys.get(row))));
            }
          }
          stager.add(batch);
        }
        return stager.finish();
      }
    }

    @Override
    public List<String> preferredHosts() {
      return tablet.hosts();
    }
  }

  /** Returns the first table after the exchange. */
  public static Snapshot run(
      StoredTable table, RangeSpec range, StoredTable other, TaskRunner runner) {
    return new Exchange(table, other, runner).run(range);
  }

  private Snapshot run(RangeSpec spec) {
    Snapshot mine = table.latest();
    Snapshot theirs = other.latest();
    checkSameShape(mine.schema(), theirs.schema());
    Layout.Entry range =
        table.explained(
            () ->
                Repartition.exactly(mine.shape(), new Partitioning(mine.definition()).range(spec)));
    String prefix = "exchange of range %d with %s at ".formatted(range.id(), other.id());
    Optional<Pin> unfinished =
        mine.pins().stream().filter(pin -> pin.name().startsWith(prefix)).findFirst();
    String name = unfinished.map(Pin::name).orElse(prefix + theirs.version());
    Snapshot given =
        unfinished.isEmpty() ? theirs : other.at(Long.parseLong(name.substring(prefix.length())));
    Snapshot taken = unfinished.map(pin -> table.at(pin.version())).orElse(mine);

    // Both sides are staged first, so that a row which either table refuses changes neither.
    Write outward = outward(taken, range, theirs, given);
    List<Staged> leaving =
        stage(outward, table, taken, taken.tablets(range.id()), taken, range.range());
    try {
      outward.checkAccepted(leaving);
      if (unfinished.isEmpty()) {
        begin(inward(mine, range, given, name), mine, given, range, name);
      }
      finish(outward, leaving, taken);
    } finally {
      outward.abort(leaving);
    }
    table.releasePin(name);
    other.releasePin(name);
    return table.latest();
  }

  private void begin(
      Write inward, Snapshot mine, Snapshot given, Layout.Entry range, String pinName) {
    List<Staged> arriving = stage(inward, other, given, given.tablets(), mine, range.range());
    other.pin(pinName, given.version());
    try {
      inward.commit(arriving, runner);
    } catch (InvalidInputException | WriteConflictException e) {
      other.releasePin(pinName);
      throw e;
    }
  }

  private void finish(Write outward, List<Staged> leaving, Snapshot taken) {
    try {
      outward.commit(leaving, runner);
    } catch (NyalaException e) {
      throw new NyalaException(
          ("The exchange is half done: table '%s' has the rows of '%s', and its own former rows are kept, pinned, in its version %d."
                  + " Run the same exchange again to finish it. The cause: %s")
              .formatted(table.name(), other.name(), taken.version(), e.getMessage()),
          e);
    }
  }

  private Write inward(Snapshot mine, Layout.Entry range, Snapshot given, String pinName) {
    return Write.to(table, mine)
        .label("exchange")
        .keepIds()
        .during(
            edit -> {
              Snapshot base = edit.base();
              boolean changed =
                  base.layout().find(range.id()).isEmpty()
                      || range.tablets().stream().anyMatch(id -> hasChanged(table, mine, base, id));
              if (changed) {
                throw new WriteConflictException(
                    "The range of table '%s' was written to during the exchange. Nothing was exchanged; run it again."
                        .formatted(table.name()));
              }
              if (hasChanged(given, other.latest())) {
                throw new WriteConflictException(
                    "Table '%s' was written to during the exchange. Nothing was exchanged; run it again."
                        .formatted(other.name()));
              }
              base.tablets(range.id())
                  .forEach(tablet -> edit.setTablet(tablet.withRowSets(List.of())));
              edit.setPin(new Pin(pinName, mine.version(), Pin.UNTIL_FINISHED));
            })
        .begin();
  }

  private Write outward(Snapshot taken, Layout.Entry range, Snapshot theirs, Snapshot given) {
    return Write.to(other, theirs)
        .label("exchange")
        .columns(taken.schema().columns().stream().map(Column::name).toList())
        .keepIds()
        .epoch("exchange of range %d of %s".formatted(range.id(), table.id()), taken.version())
        .during(
            edit -> {
              if (hasChanged(given, edit.base())) {
                throw new WriteConflictException(
                    "Table '%s' was written to during the exchange. Save those changes, and roll it back to version %d."
                        .formatted(other.name(), given.version()));
              }
            })
        .overwrite(Filter.ALL)
        .begin();
  }

  private boolean hasChanged(Snapshot given, Snapshot later) {
    return Changes.between(other, given, later, List.of()).stream().anyMatch(ChangeScan::hasRows);
  }

  private static boolean hasChanged(
      StoredTable table, Snapshot before, Snapshot after, TabletId id) {
    return new ChangeScan(
            table.files(),
            before.schema(),
            before.tablet(id).rowSets(),
            after.schema(),
            after.tablet(id).rowSets(),
            List.of())
        .hasRows();
  }

  private List<Staged> stage(
      Write write,
      StoredTable source,
      Snapshot snapshot,
      Collection<Tablet> tablets,
      Snapshot ranged,
      Range bounds) {
    Function<List<Column>, List<Column>> inSource =
        columns -> columns.stream().map(column -> snapshot.schema().column(column.name())).toList();
    String complaint =
        "Table '%s' has rows outside the range %s of '%s'"
            .formatted(source.name(), RangeText.sql(ranged.definition(), bounds), table.name());
    return runner.run(
        "Exchange rows of " + source.name(),
        tablets.stream()
            .map(
                tablet ->
                    new Transfer(
                        write.plan(),
                        source.files(),
                        tablet,
                        inSource.apply(write.columns()),
                        bounds,
                        inSource.apply(ranged.definition().rangeColumns()),
                        complaint))
            .toList());
  }

  private void checkSameShape(Schema mine, Schema theirs) {
    if (table.id().equals(other.id())) {
      throw new InvalidInputException(
          "Table '%s' cannot exchange a range with itself. Name another table."
              .formatted(table.name()));
    }
    if (!describe(mine).equalsIgnoreCase(describe(theirs))) {
      throw new InvalidInputException(
          "Table '%s' has %s, but '%s' has %s. An exchange needs the same columns and key: use CREATE TABLE ... LIKE."
              .formatted(table.name(), describe(mine), other.name(), describe(theirs)));
    }
  }

  private static String describe(Schema schema) {
    return "the columns (%s) and the key (%s)"
        .formatted(
            schema.columns().stream()
                .map(column -> column.name() + " " + column.type())
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .collect(Collectors.joining(", ")),
            schema.keyColumns().stream().map(Column::name).collect(Collectors.joining(", ")));
  }
}
