package dev.nyala.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.FormatMethod;
import dev.nyala.client.Mutation;
import dev.nyala.client.Table;
import dev.nyala.client.TestTables;
import dev.nyala.error.RefusedRowsException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.internal.repartition.Exchange;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes random steps on a table and on its {@link Model}, and compares them after each. */
final class History {
  static final int KEYS = 40;
  private static final List<ColumnType> TYPES =
      List.of(
          ColumnType.Scalar.INT,
          ColumnType.Scalar.STRING,
          ColumnType.Scalar.FLOAT,
          new ColumnType.Decimal(9, 0),
          new ColumnType.ArrayOf(ColumnType.Scalar.BIGINT));
  private static final Map<ColumnType, ColumnType> WIDER =
      Map.of(
          ColumnType.Scalar.INT,
          ColumnType.Scalar.BIGINT,
          ColumnType.Scalar.FLOAT,
          ColumnType.Scalar.DOUBLE,
          new ColumnType.Decimal(9, 0),
          new ColumnType.Decimal(30, 0));

  private final Random random;
  private final Comparison compare;
  private final SettableClock clock = new SettableClock(Instant.parse("2026-01-01T00:00:00Z"));
  private final List<String> steps = new ArrayList<>();
  private final TreeMap<Long, Model> versions = new TreeMap<>();
  private final Warehouse warehouse;
  private TableName name = TableName.parse("t");
  private StoredTable stored;
  private Table table;
  private Model model = new Model();
  private int counter;
  private long columnsChangedIn;
  private final Map<Long, Instant> committed = new HashMap<>();
  private final Map<String, Long> pins = new HashMap<>();
  private Instant expiredUpTo = Instant.MIN;

  History(long seed, Path directory) {
    this.random = new Random(seed);
    this.compare = new Comparison(random);
    this.warehouse = TestTables.warehouse(directory.resolve("store"), clock);
    TableSpec.Builder spec =
        TableSpec.builder()
            .column("k", ColumnType.Scalar.INT)
            .primaryKey("k")
            .rangeColumns("k")
            .hash(2, "k");
    open(
        warehouse.create(
            name,
            spec.range(RangeSpec.between(0, KEYS / 2))
                .range(RangeSpec.between(KEYS / 2, KEYS))
                .property("history_retention", "2 days")
                .build()));
    model.ranges.putAll(Map.of(0, KEYS / 2, KEYS / 2, KEYS));
    record();
    addColumn();
    addColumn();
  }

  private void open(StoredTable opened) {
    stored = opened;
    table = TestTables.client(opened);
  }

  /** The last steps, for a failure's message. */
  List<String> recentSteps() {
    return steps.subList(Math.max(0, steps.size() - 15), steps.size());
  }

  void step() {
    clock.advance(Duration.ofMinutes(random.nextInt(90)));
    int choice = random.nextInt(100);
    if (choice < 40) {
      writeMutations();
    } else if (choice < 58) {
      writeStaged();
    } else if (choice < 62) {
      overwrite();
    } else if (choice < 70) {
      alterColumns();
    } else if (choice < 76) {
      addOrDropRange();
    } else if (choice < 82) {
      repartition();
    } else if (choice < 85) {
      rollback();
    } else {
      housekeeping();
    }
    record();
    compare.rows(model, table.scan());
    int key = random.nextInt(KEYS);
    assertThat(table.get(key).map(Comparison::numbers))
        .isEqualTo(Optional.of(key).filter(model.rows::containsKey).map(model::named));
    if (random.nextInt(5) == 0) {
      checkSomeEarlierVersion();
    }
  }

  private void checkSomeEarlierVersion() {
    List<Long> kept = List.copyOf(versions.keySet());
    long version = kept.get(random.nextInt(kept.size()));
    compare.rows(versions.get(version), table.scan().atVersion(version));
    checkChanges(version, kept.get(random.nextInt(kept.indexOf(version), kept.size())));
  }

  private void checkChanges(long after, long to) {
    compare.changes(table, after, versions.get(after), to, versions.get(to));
  }

  void checkEveryVersion() {
    versions.forEach(
        (version, expected) -> {
          compare.rows(expected, table.scan().atVersion(version));
          checkChanges(version, versions.lastKey());
        });
  }

  /** Commits that upkeep added after the step show the same rows. */
  private void record() {
    Snapshot latest = stored.latest();
    expireUpTo(clock.instant().minus(Duration.ofDays(2)));
    for (long version = versions.isEmpty() ? 0 : versions.lastKey() + 1;
        version <= latest.version();
        version++) {
      versions.put(version, model.copy());
      committed.put(version, clock.instant());
    }
    // Only a version that a later one replaced before the end of history may go, unless it is
    // pinned.
    for (long version : List.copyOf(versions.keySet())) {
      if (!latest.keeps(version)) {
        assertThat(committed.get(version + 1))
            .as("the end of version %d", version)
            .isBeforeOrEqualTo(expiredUpTo);
        assertThat(pins.values()).doesNotContain(version);
        versions.remove(version);
      }
    }
  }

  private Instant expireUpTo(Instant time) {
    expiredUpTo = time.isAfter(expiredUpTo) ? time : expiredUpTo;
    return time;
  }

  @FormatMethod
  private void note(String format, Object... arguments) {
    steps.add("v" + table.version() + " " + String.format(format, arguments));
  }

  private Model.Change change(Operation operation, Collection<Integer> ids) {
    Map<Integer, Long> values = new LinkedHashMap<>();
    for (int id : ids) {
      values.put(
          id,
          random.nextInt(model.fields.get(id).nullable() ? 5 : 40) == 0
              ? null
              : (Long) (long) random.nextInt(6));
    }
    return new Model.Change(operation, random.nextInt(KEYS), values);
  }

  private Operation operation() {
    return random.nextBoolean()
        ? Operation.UPSERT_IGNORE
        : Operation.values()[random.nextInt(Operation.values().length)];
  }

  private List<Integer> someColumns() {
    boolean all = random.nextBoolean();
    return model.fields.keySet().stream().filter(id -> all || random.nextBoolean()).toList();
  }

  private List<Mutation> mutations(List<Model.Change> changes) {
    List<Mutation> mutations = new ArrayList<>();
    for (Model.Change change : changes) {
      Map<String, Object> values = TestTables.row("k", change.key());
      change
          .values()
          .forEach(
              (id, value) ->
                  values.put(
                      model.fields.get(id).name(),
                      Comparison.typed(model.fields.get(id).type(), value)));
      mutations.add(new Mutation(change.operation(), values));
    }
    return mutations;
  }

  private void writeMutations() {
    List<Model.Change> changes =
        Stream.generate(() -> change(operation(), someColumns()))
            .limit(1 + random.nextInt(4))
            .toList();
    note("write %s", changes);
    expect(model.copy(), changes, false, false, () -> table.write(mutations(changes)));
  }

  private void overwrite() {
    int bound = random.nextInt(KEYS + 10) - 10;
    List<Model.Change> changes =
        Stream.generate(() -> change(Operation.UPSERT_IGNORE, model.fields.keySet()))
            .limit(random.nextInt(6))
            .toList();
    note("overwrite k >= %d with %s", bound, changes);
    Model next = model.copy();
    next.deleted = next.rows.tailMap(bound).size();
    next.rows.tailMap(bound).clear();
    expect(
        next,
        changes,
        false,
        false,
        () ->
            table.overwrite(
                bound < 0 ? Filter.ALL : Filter.atLeast("k", bound), mutations(changes)));
  }

  /** Several tasks stage rows, and other steps may land before they commit. */
  private void writeStaged() {
    Operation operation = operation();
    List<Integer> ids = someColumns();
    boolean ignoreNull = random.nextInt(4) == 0;
    boolean keepsBadRows = random.nextBoolean();
    Write.Builder builder =
        Write.to(stored, stored.latest()).operation(operation).ignoreNull(ignoreNull);
    builder.columns(
        Stream.concat(Stream.of("k"), ids.stream().map(id -> model.fields.get(id).name()))
            .toList());
    Write write = (keepsBadRows ? builder.badRows(warehouse.root().child("bad")) : builder).begin();
    List<Model.Change> changes = new ArrayList<>();
    List<Staged> staged = new ArrayList<>();
    for (int partition = 0, tasks = random.nextInt(10) == 0 ? 25 : 2;
        partition < tasks;
        partition++) {
      List<Model.Change> some =
          Stream.generate(() -> change(operation, ids)).limit(random.nextInt(8)).toList();
      changes.addAll(some);
      staged.add(
          TestTables.stage(
              write,
              partition,
              mutations(some).stream()
                  .map(row -> new ArrayList<Object>(row.values().values()))
                  .toList()));
    }
    Collections.shuffle(staged, random);
    note("stage %s ignoreNull=%s badRows=%s", changes, ignoreNull, keepsBadRows);
    switch (random.nextInt(6)) {
      case 0 -> writeMutations();
      case 1 -> addColumn();
      case 2 -> widenColumn();
      case 3 -> splitRange();
      default -> {}
    }
    record();
    expect(
        model.copy(),
        changes,
        ignoreNull,
        keepsBadRows,
        () -> write.commit(staged, TaskRunner.LOCAL));
  }

  private void expect(
      Model next,
      List<Model.Change> changes,
      boolean ignoreNull,
      boolean keepsBadRows,
      Supplier<WriteResult> write) {
    long stamp = ++counter;
    changes.forEach(change -> next.apply(change, ignoreNull, stamp));
    if (next.refused > 0 && !keepsBadRows) {
      long before = table.version();
      assertThatThrownBy(write::get).isInstanceOf(RefusedRowsException.class);
      assertThat(table.version()).isEqualTo(before);
    } else {
      WriteResult result = write.get();
      assertThat(result)
          .isEqualTo(
              new WriteResult(
                  result.version(),
                  next.inserted,
                  next.updated,
                  next.deleted,
                  next.skipped,
                  next.refused));
      model = next;
    }
  }

  private void addColumn() {
    Long fallback = random.nextBoolean() ? null : (Long) (long) random.nextInt(6);
    Model.Field field =
        new Model.Field(
            "c" + ++counter,
            TYPES.get(random.nextInt(TYPES.size())),
            fallback == null || random.nextBoolean(),
            fallback,
            random.nextInt(8) == 0);
    note("add %s", field);
    Column column =
        Column.of(field.name(), field.type())
            .withNullable(field.nullable())
            .withImmutable(field.immutable());
    columnsChangedIn =
        table.alter(
            new Alteration.AddColumn(column.withDefault(Comparison.typed(field.type(), fallback))));
    model.addField(counter, field);
    record();
  }

  private int someColumn() {
    return List.copyOf(model.fields.keySet()).get(random.nextInt(model.fields.size()));
  }

  private void widenColumn() {
    int id = someColumn();
    Model.Field old = model.fields.get(id);
    if (WIDER.containsKey(old.type())) {
      note("widen %s", old);
      columnsChangedIn = table.alter(new Alteration.WidenColumn(old.name(), WIDER.get(old.type())));
      model.fields.put(
          id,
          new Model.Field(
              old.name(), WIDER.get(old.type()), old.nullable(), old.fallback(), old.immutable()));
    }
  }

  private void alterColumns() {
    int id = someColumn();
    Model.Field old = model.fields.get(id);
    int choice = random.nextInt(4);
    if (choice == 0) {
      widenColumn();
    } else if (choice == 1) {
      Long fallback = random.nextInt(4) == 0 ? null : (Long) (long) random.nextInt(6);
      Model.Field field =
          new Model.Field("r" + ++counter, old.type(), old.nullable(), fallback, old.immutable());
      note("change %s to %s", old, field);
      table.alter(
          new Alteration.RenameColumn(old.name(), field.name()),
          new Alteration.SetDefault(field.name(), Comparison.typed(old.type(), fallback)));
      model.fields.put(id, field);
    } else if (model.fields.size() > 1 + random.nextInt(4)) {
      note("drop %s", old);
      columnsChangedIn = table.alter(new Alteration.DropColumn(old.name()));
      model.fields.remove(id);
    } else {
      addColumn();
    }
  }

  private void addOrDropRange() {
    OptionalInt gap = IntStream.range(0, KEYS).filter(key -> !model.covers(key)).findFirst();
    if (gap.isPresent() && random.nextBoolean()) {
      writeWithAutomaticRanges();
    } else if (gap.isPresent()) {
      int upper = Objects.requireNonNullElse(model.ranges.higherKey(gap.getAsInt()), KEYS);
      note("add range %s..%d", gap, upper);
      table.alter(
          new Alteration.AddRange(
              RangeSpec.between(gap.getAsInt(), upper)
                  .withHash(List.of(HashSpec.of(2 + random.nextInt(2), "k"))),
              false));
      model.ranges.put(gap.getAsInt(), upper);
    } else if (random.nextBoolean()) {
      Map.Entry<Integer, Integer> range = model.ranges.floorEntry(random.nextInt(KEYS));
      note("drop range %s", range);
      table.alter(
          new Alteration.DropRange(RangeSpec.between(range.getKey(), range.getValue()), false));
      model.rows.subMap(range.getKey(), range.getValue()).clear();
      model.ranges.remove(range.getKey());
    }
  }

  private void writeWithAutomaticRanges() {
    table.alter(new Alteration.SetProperty("range_every", "10"));
    record();
    List<Model.Change> changes = Stream.generate(this::wholeRow).limit(4).toList();
    note("write with automatic ranges %s", changes);
    Model next = model.copy();
    changes.forEach(change -> next.coverInSteps(change.key(), 10));
    expect(next, changes, false, false, () -> table.write(mutations(changes)));
    table.alter(new Alteration.SetProperty("range_every", null));
  }

  /** An upsert that no table refuses. */
  private Model.Change wholeRow() {
    Model.Change change = change(Operation.UPSERT_IGNORE, model.fields.keySet());
    change.values().replaceAll((id, value) -> value == null ? (Long) 0L : value);
    return change;
  }

  private void exchange(int lower, int upper) {
    List<Model.Change> changes =
        Stream.generate(this::wholeRow)
            .limit(8)
            .filter(change -> lower <= change.key() && change.key() < upper)
            .toList();
    note("exchange %d..%d for %s", lower, upper, changes);
    StoredTable staging = warehouse.create(TableName.parse("staging" + ++counter), table.spec());
    TestTables.client(staging).write(mutations(changes));

    Exchange.run(stored, RangeSpec.between(lower, upper), staging, TaskRunner.LOCAL);

    Model outside = model.copy();
    outside.rows.keySet().removeIf(key -> key < lower || key >= upper);
    compare.rows(outside, TestTables.client(staging).scan());
    model.rows.subMap(lower, upper).clear();
    changes.forEach(change -> model.apply(change, false, counter));
  }

  private void splitRange() {
    int at = random.nextInt(KEYS);
    if (model.covers(at) && !model.ranges.containsKey(at)) {
      note("split at %d", at);
      Repartition.split(stored, List.of(List.of(at)), racing());
      model.ranges.put(at, model.ranges.put(model.ranges.floorKey(at), at));
    }
  }

  private void repartition() {
    Map.Entry<Integer, Integer> range = model.ranges.floorEntry(random.nextInt(KEYS));
    int choice = range == null ? 0 : random.nextInt(5);
    if (choice == 0) {
      splitRange();
    } else if (choice == 1) {
      int upper = model.ranges.floorEntry(random.nextInt(range.getKey(), KEYS)).getValue();
      note("merge %d..%d", range.getKey(), upper);
      Repartition.merge(stored, RangeSpec.between(range.getKey(), upper), racing());
      model.ranges.subMap(range.getKey(), upper).clear();
      model.ranges.put(range.getKey(), upper);
    } else if (choice == 2) {
      note("rehash %s", range);
      Repartition.rehash(
          stored,
          RangeSpec.between(range.getKey(), range.getValue())
              .withHash(List.of(new HashSpec(List.of("k"), 2 + random.nextInt(2), counter))),
          racing());
    } else if (choice == 3) {
      exchange(range.getKey(), range.getValue());
    } else {
      note("balance");
      Repartition.balance(stored, 3 + random.nextInt(8), racing());
      model.ranges.clear();
      table
          .spec()
          .ranges()
          .forEach(
              each ->
                  model.ranges.put(
                      (Integer) each.lower().values().get(0),
                      (Integer) each.upper().values().get(0)));
    }
  }

  /** Lets writes land between a rewrite's reading and its commit. */
  private TaskRunner racing() {
    int[] races = {random.nextInt(4)};
    return new TaskRunner() {
      @Override
      public <R extends Serializable> List<R> run(
          String description, List<? extends Task<R>> tasks) {
        List<R> results = TaskRunner.LOCAL.run(description, tasks);
        if (races[0]-- > 0) {
          writeMutations();
          record();
        }
        return results;
      }
    };
  }

  private void rollback() {
    long version = List.copyOf(versions.keySet()).get(random.nextInt(versions.size()));
    if (versions.get(version).fields.isEmpty()) {
      return;
    }
    note("roll back to %d", version);
    Model target = versions.get(version).copy();
    long committed = table.rollback(version);
    if (version < columnsChangedIn) {
      // Every row then counts as written anew.
      long stamp = ++counter;
      target.rows.replaceAll((key, row) -> new Model.Stored(row.values(), stamp));
    }
    Function<Model, Object> types =
        of ->
            of.fields.entrySet().stream()
                .map(field -> List.of(field.getKey(), field.getValue().type()))
                .toList();
    columnsChangedIn =
        types.apply(target).equals(types.apply(model)) ? columnsChangedIn : committed;
    model = target;
    if (table.spec().properties().containsKey("range_every")) {
      table.alter(new Alteration.SetProperty("range_every", null));
    }
  }

  private void housekeeping() {
    int choice = random.nextInt(7);
    note("housekeeping %d", choice);
    switch (choice) {
      case 0, 1 -> table.compact();
      case 2 ->
          table.expire(expireUpTo(clock.instant().minus(Duration.ofHours(random.nextInt(20)))));
      case 3 -> {
        String pin = "pin" + random.nextInt(2);
        pins.put(pin, List.copyOf(versions.keySet()).get(random.nextInt(versions.size())));
        table.pin(pin, pins.get(pin));
      }
      case 4 -> {
        String pin = "pin" + random.nextInt(2);
        assertThat(table.releasePin(pin)).isEqualTo(pins.remove(pin) != null);
      }
      case 5 -> {
        warehouse.drop(name, false);
        warehouse.undrop(name);
        TableName renamed = TableName.parse("t" + ++counter);
        warehouse.rename(name, renamed);
        name = renamed;
        // The version that is the tombstone cannot be compared with anything.
        record();
        versions.remove(table.version() - 1);
      }
      default -> {
        // As another process would, with nothing cached.
        open(TestTables.reopen(stored, clock));
      }
    }
  }
}
