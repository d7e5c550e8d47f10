package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.kudu.KuduChain;
import dev.nyala.backup.load.ColumnMatch;
import dev.nyala.backup.load.Loader;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.Workplace;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The restore of one chain under one name. */
final class TableRestore {
  /** What is to be done, after every check that needs no data. */
  private record Plan(Outcome.Kind kind, int from, Supplier<StoredTable> work) {}

  private final Chain chain;
  private final TableName name;
  private final RestoreOptions options;
  private final Workplace place;
  private final Source source;

  TableRestore(Chain chain, TableName name, RestoreOptions options, Workplace place) {
    this.chain = chain;
    this.name = name;
    this.options = options;
    this.place = place;
    this.source =
        chain.hasManifests()
            ? new OwnSource(chain, place.runner())
            : new KuduSource(chain, new KuduChain(chain), place.runner());
  }

  Outcome run() {
    Plan plan = plan();
    chain.points().stream().skip(plan.from()).forEach(Point::checkSizes);
    long bytes = chain.bytesFrom(plan.from());
    if (options.dryRun()) {
      return Outcome.of(name, Outcome.Kind.DRY_RUN, chain.last().toMs(), 0, bytes);
    }
    StoredTable table = plan.work().get();
    return Outcome.of(name, plan.kind(), chain.last().toMs(), table.latest().liveRows(), bytes);
  }

  private Plan plan() {
    Optional<StoredTable> existing = place.store().find(name);
    if (!options.createTables()) {
      return planLoad(
          existing.orElseThrow(
              () ->
                  new InvalidInputException(
                      "Table '%s' does not exist. Leave out --createTables false to create it."
                          .formatted(name))));
    }
    TableSpec spec = spec(System.getProperty("user.name", ""));
    if (existing.isEmpty()) {
      return new Plan(Outcome.Kind.CREATED, 0, () -> create(spec));
    }
    if (!options.replace()) {
      throw new InvalidInputException(
          ("Table '%s' exists. Give --tableSuffix or --newDatabaseName to restore beside it, --replace to replace it,"
                  + " or --createTables false to load into it.")
              .formatted(name));
    }
    return replacing(existing.get(), spec, any -> {});
  }

  /** Retention is suspended, or the next write would drop the very ranges that were restored. */
  private TableSpec spec(String ownerUnlessRestored) {
    TableSpec stored = source.spec();
    TableSpec.Builder spec =
        stored.toBuilder().owner(options.restoreOwner() ? stored.owner() : ownerUnlessRestored);
    if (Setting.RANGE_RETENTION.in(stored.properties()).isPresent()) {
      String suspended = Setting.RANGE_RETENTION_SUSPENDED.name();
      spec.property(suspended, "true");
      place.notice(
          name,
          "its range_retention is suspended. To resume dropping old ranges, set the property %s to false."
              .formatted(suspended));
    }
    return spec.build();
  }

  /**
   * The table gets its name last, so a failed restore leaves nothing in the way. Discarding spares
   * it then.
   */
  private StoredTable create(TableSpec spec) {
    StoredTable table =
        place.store().createUnnamed(name, spec.toBuilder().ranges(List.of()).build());
    try {
      source.replace(table, spec, empty -> {});
      return place.store().publish(table);
    } finally {
      place.store().discard(table);
    }
  }

  private Plan replacing(StoredTable table, TableSpec spec, Consumer<Snapshot> check) {
    return planned(
        Outcome.Kind.REPLACED,
        0,
        table,
        () -> {
          AtomicLong before = new AtomicLong();
          source.replace(table, spec, check.andThen(replaced -> before.set(replaced.version())));
          place.notice(
              name,
              "to undo the replacement, roll the table back to version %d."
                  .formatted(before.get()));
        });
  }

  private Plan planLoad(StoredTable table) {
    Snapshot latest = table.latest();
    Optional<RestoreMark> mark =
        RestoreMark.last(table).filter(last -> last.tableId().equals(chain.tableId()));
    if (mark.isPresent() && mark.get().toMs() > chain.last().toMs()) {
      place.notice(
          name,
          "was restored from the later backup %d, whose newer keys stay. To go back in time, use --replace."
              .formatted(mark.get().toMs()));
      return planRows(table, latest);
    }
    if (mark.isPresent() && mark.get().isUntouched(table, latest, place.runner())) {
      return planStandby(table, latest, chain.indexOf(mark.get().toMs()) + 1);
    }
    if (mark.isPresent()) {
      place.notice(
          name,
          "has changed since its last restore, so the whole chain is loaded and the table's other rows stay.");
    }
    return planRows(table, latest);
  }

  private Plan planRows(StoredTable table, Snapshot latest) {
    ColumnMatch match = new ColumnMatch(table, latest, source.spec(), List.of());
    checkKeyTypes(match);
    match.notices().forEach(text -> place.notice(name, text));
    return planned(
        Outcome.Kind.LOADED,
        0,
        table,
        () ->
            Loader.apply(
                "Restore into " + name,
                match.write(List.of()).label("load backup"),
                source.rows(match.columns()),
                place.runner()));
  }

  /** Files are merged by their own keys, which cannot be read from another kind of vector. */
  private void checkKeyTypes(ColumnMatch match) {
    TableSpec spec = source.spec();
    List<Column> read = match.columns();
    for (int i = 0; i < read.size(); i++) {
      Column stored = spec.columns().get(i);
      ColumnType wider = read.get(i).type();
      if (spec.primaryKey().contains(stored.name())
          && Vector.of(stored.type(), 0).getClass() != Vector.of(wider, 0).getClass()) {
        throw new InvalidInputException(
            "Key column '%s' is %s in the backup, but %s in table '%s'. Restore under another name, and use 'nyala table copy'."
                .formatted(stored.name(), stored.type(), wider, name));
      }
    }
  }

  /** A standby whose backup is not in the chain, as after a new full backup, starts afresh. */
  private Plan planStandby(StoredTable table, Snapshot standby, int from) {
    TableSpec spec = spec(standby.definition().owner());
    if (from == 0) {
      return replacing(table, spec, latest -> RestoreMark.requireUnchanged(table, standby, latest));
    }
    if (from == chain.points().size()) {
      return new Plan(Outcome.Kind.CURRENT, from, () -> table);
    }
    return planned(
        Outcome.Kind.ADVANCED, from, table, () -> source.advance(table, standby, from, spec));
  }

  private static Plan planned(Outcome.Kind kind, int from, StoredTable table, Runnable work) {
    return new Plan(
        kind,
        from,
        () -> {
          work.run();
          return table;
        });
  }
}
