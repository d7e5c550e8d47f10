package dev.nyala.backup;

import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.repartition.Exchange;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes random changes of every kind to one table, over few keys so that they collide. */
final class RandomChanges {
  private static final int KEYS = 120;
  private static final int WIDTH = 20;

  private final Site site;
  private final Random random;
  private final List<Runnable> kinds;
  private String name = "t";
  private int names;

  /** What has been done, to show when a test fails. */
  final List<String> history = new ArrayList<>();

  RandomChanges(Site site, Random random) {
    this.site = site;
    this.random = random;
    site.create(name, random.nextInt(3) == 0 ? spec().property("range_every", "" + WIDTH) : spec());
    this.kinds =
        List.of(
            this::upsert,
            this::upsert,
            this::upsert,
            this::upsert,
            this::upsert,
            this::delete,
            this::delete,
            this::overwrite,
            this::rollBack,
            this::compact,
            this::addColumn,
            this::changeColumn,
            this::changeColumn,
            this::changeRange,
            this::changeRange,
            this::repartition,
            this::repartition,
            this::rarely);
  }

  private TableSpec.Builder spec() {
    return TableSpec.builder()
        .column("a", ColumnType.Scalar.SMALLINT)
        .column("k", ColumnType.Scalar.INT)
        .column(Column.of("b", ColumnType.Scalar.STRING).withDefault("none"))
        .primaryKey("k")
        .hash(2, "k")
        .rangeColumns("k")
        .ranges(
            IntStream.range(0, 4)
                .mapToObj(i -> RangeSpec.between(i * WIDTH, (i + 1) * WIDTH))
                .toList());
  }

  String name() {
    return name;
  }

  private StoredTable table() {
    return site.table(name);
  }

  void step() {
    pick(kinds).run();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<Integer> coveredKeys() {
    Snapshot snapshot = table().latest();
    KeyCodec codec = new KeyCodec(snapshot.schema().keyColumns());
    return random
        .ints(1 + random.nextInt(30), 0, KEYS)
        .distinct()
        .boxed()
        .filter(
            key ->
                snapshot.definition().autoRanges().isPresent()
                    || snapshot.layout().covering(codec.encode(List.of(key))).isPresent())
        .toList();
  }

  private void upsert() {
    List<Column> columns =
        table().latest().schema().columns().stream()
            .filter(column -> column.name().equals("k") || random.nextInt(4) > 0)
            .toList();
    List<List<Object>> rows =
        coveredKeys().stream()
            .map(
                key ->
                    columns.stream()
                        .map(column -> column.name().equals("k") ? key : value(column.type()))
                        .toList())
            .toList();
    history.add("upsert " + columns.stream().map(Column::name).toList() + rows);
    Site.write(table(), Operation.UPSERT, columns.stream().map(Column::name).toList(), rows);
  }

  private void overwrite() {
    int from = random.nextInt(KEYS);
    Write.Builder write =
        Write.to(table(), table().latest())
            .overwrite(Filter.atLeast("k", from))
            .operation(Operation.UPSERT);
    history.add("overwrite from " + from);
    Site.write(
        write.columns(List.of("k")),
        coveredKeys().stream().filter(key -> key >= from).map(Site::row).toList());
  }

  /** Large enough that it does not fit the type before a widening. */
  private Object value(ColumnType type) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    return type == ColumnType.Scalar.BIGINT
        ? String.valueOf(random.nextLong())
        : String.valueOf(random.nextInt(1000));
  }

  private void delete() {
    List<Integer> keys = coveredKeys();
    history.add("delete " + keys);
    Site.delete(table(), keys.stream().mapToInt(Integer::intValue).toArray());
  }

  private void rollBack() {
    Snapshot latest = table().latest();
    long version =
        Math.max(latest.horizon().oldestVersion(), latest.version() - random.nextInt(12));
    history.add("roll back from %d to %d".formatted(latest.version(), version));
    table().rollback(version);
  }

  private void compact() {
    history.add("compact");
    Compaction.full(table(), site.runner);
  }

  private void addColumn() {
    ColumnType type =
        pick(
            List.of(
                ColumnType.Scalar.SMALLINT,
                ColumnType.Scalar.STRING,
                new ColumnType.Decimal(9, 2)));
    alter(new Alteration.AddColumn(Column.of("c" + names++, type).withDefault(value(type))));
  }

  private void changeColumn() {
    List<Column> columns =
        table().latest().schema().columns().stream()
            .filter(column -> !column.name().equals("k"))
            .toList();
    Column column = pick(columns);
    String old = column.name();
    String other = pick(columns).name();
    switch (random.nextInt(5)) {
      case 0 -> alter(new Alteration.RenameColumn(old, "c" + names++));
      case 1 -> alter(new Alteration.SetDefault(old, value(column.type())));
      case 2 -> alter(new Alteration.WidenColumn(old, wider(column.type())));
      case 3 ->
          alter(
              new Alteration.DropColumn(old),
              new Alteration.AddColumn(Column.of(old, ColumnType.Scalar.SMALLINT)));
      default -> {
        if (!other.equals(old)) {
          alter(
              new Alteration.RenameColumn(old, "spare"),
              new Alteration.RenameColumn(other, old),
              new Alteration.RenameColumn("spare", other));
        }
      }
    }
  }

  private static ColumnType wider(ColumnType type) {
    if (type instanceof ColumnType.Decimal) {
      return new ColumnType.Decimal(30, 2);
    }
    return type == ColumnType.Scalar.STRING ? type : ColumnType.Scalar.BIGINT;
  }

  /** Drops the range around a key, adds one there, or does both. */
  private void changeRange() {
    Snapshot snapshot = table().latest();
    int lower = WIDTH * random.nextInt(KEYS / WIDTH);
    KeyCodec codec = new KeyCodec(snapshot.schema().keyColumns());
    Partitioning partitioning = new Partitioning(snapshot.definition());
    List<Alteration> steps = new ArrayList<>();
    for (Layout.Entry entry :
        snapshot
            .layout()
            .overlapping(codec.encode(List.of(lower)), codec.encode(List.of(lower + WIDTH)))) {
      steps.add(new Alteration.DropRange(partitioning.toSpec(entry.range()), false));
    }
    if (steps.isEmpty() || random.nextInt(3) > 0) {
      steps.add(
          new Alteration.AddRange(
              RangeSpec.between(lower, lower + WIDTH)
                  .withHash(List.of(HashSpec.of(2 + random.nextInt(2), "k"))),
              false));
    }
    alter(steps.toArray(Alteration[]::new));
  }

  /** Splits, merges, rehashes, balances or exchanges, each of which gives ranges new ids. */
  private void repartition() {
    List<RangeSpec> ranges = site.spec(name).ranges();
    if (ranges.isEmpty()) {
      return;
    }
    int index = random.nextInt(ranges.size());
    RangeSpec range = ranges.get(index).withHash(List.of());
    RangeSpec next = ranges.get(Math.min(index + 1, ranges.size() - 1));
    int lower = (Integer) range.lower().values().get(0);
    int upper = (Integer) range.upper().values().get(0);
    int kind = random.nextInt(5);
    history.add("repartition %d of [%d, %d)".formatted(kind, lower, upper));
    if (kind == 0 && upper - lower > 1) {
      Repartition.split(table(), List.of(List.of((lower + upper) / 2)), site.runner);
    } else if (kind == 1 && next.lower().values().equals(List.of(upper))) {
      Repartition.merge(table(), RangeSpec.of(range.lower(), next.upper()), site.runner);
    } else if (kind == 2) {
      Repartition.rehash(
          table(), range.withHash(List.of(HashSpec.of(2 + random.nextInt(4), "k"))), site.runner);
    } else if (kind == 3) {
      Repartition.balance(table(), 5 + random.nextInt(20), site.runner);
    } else {
      StoredTable staging = site.create("staging" + names++, site.spec(name).toBuilder());
      Site.write(staging, Operation.INSERT, List.of("k"), List.of(Site.row(lower)));
      Exchange.run(table(), range, staging, site.runner);
    }
  }

  private void rarely() {
    switch (random.nextInt(4)) {
      case 0 -> {
        String renamed = "t" + names++;
        history.add("rename to " + renamed);
        site.store.rename(TableName.parse(name), TableName.parse(renamed));
        name = renamed;
      }
      case 1 -> {
        history.add("replace");
        Site.write(
            Write.to(table(), table().latest())
                .replace(spec().build())
                .columns(List.of("k"))
                .operation(Operation.INSERT),
            List.of(Site.row(1)));
      }
      case 2 -> {
        history.add("expire");
        site.pass(Duration.ofSeconds(1));
        Cleanup.expire(table(), Instant.ofEpochMilli(site.nowMs.get()));
      }
      default ->
          alter(
              new Alteration.SetComment("comment " + names++),
              new Alteration.SetProperty("note", "n" + names));
    }
  }

  private void alter(Alteration... steps) {
    history.add(List.of(steps).toString());
    table().alter(List.of(steps));
  }
}
