package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.restore.RestoreRun;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.Workplace;
import dev.nyala.backup.take.BackupRun;
import dev.nyala.filter.Filter;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.write.Stager;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A store and a backup root in one directory, with a clock that only tests move. */
public final class Site {
  public static final long START_MS = 1_750_000_000_000L;

  public final Path directory;
  public final Path root;
  public final Faults storeFaults = new Faults();
  public final Faults rootFaults = new Faults();
  public final List<String> notices = new CopyOnWriteArrayList<>();
  public final AtomicLong nowMs;
  public final Warehouse store;
  public TaskRunner runner = TaskRunner.threads(1);

  public Site(Path directory) {
    this(directory, directory.resolve("backups"), START_MS);
  }

  public Site(Path directory, Path root, long nowMs) {
    this.directory = directory;
    this.root = root;
    this.nowMs = new AtomicLong(nowMs);
    this.store = Warehouse.open(storeFaults.wrap(local(directory.resolve("store"))), clock());
  }

  /** The same files as another process sees them. */
  public Site reopen() {
    return new Site(directory, root, nowMs.get());
  }

  public static FileStore local(Path path) {
    return FileStores.open(path.toUri().toString(), new Configuration(false));
  }

  private Clock clock() {
    InstantSource source = () -> Instant.ofEpochMilli(nowMs.get());
    return source.withZone(ZoneOffset.UTC);
  }

  public void pass(Duration time) {
    nowMs.addAndGet(time.toMillis());
  }

  /** Key k and text v, hashed in two within each of the ranges [0, 100) and [100, 200). */
  public static TableSpec.Builder simple() {
    return TableSpec.builder()
        .column("k", ColumnType.Scalar.INT)
        .column("v", ColumnType.Scalar.STRING)
        .primaryKey("k")
        .hash(2, "k")
        .rangeColumns("k")
        .range(RangeSpec.between(0, 100))
        .range(RangeSpec.between(100, 200));
  }

  public StoredTable create(String name, TableSpec.Builder spec) {
    return store.create(TableName.parse(name), spec.build());
  }

  /** A {@link #simple} table in which these keys have the value "old". */
  public StoredTable create(String name, int... keys) {
    StoredTable table = create(name, simple());
    upsert(table, "old", keys);
    return table;
  }

  public StoredTable table(String name) {
    return store.table(TableName.parse(name));
  }

  public boolean has(String name) {
    return store.find(TableName.parse(name)).isPresent();
  }

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  public static void upsert(StoredTable table, String value, int... keys) {
    write(
        table,
        Operation.UPSERT,
        List.of("k", "v"),
        IntStream.of(keys).mapToObj(key -> row(key, value)).toList());
  }

  public static void delete(StoredTable table, int... keys) {
    write(
        table,
        Operation.DELETE_IGNORE,
        List.of("k"),
        IntStream.of(keys).mapToObj(Site::row).toList());
  }

  public static void write(
      StoredTable table, Operation operation, List<String> columns, List<List<Object>> rows) {
    write(Write.to(table, table.latest()).operation(operation).columns(columns), rows);
  }

  public static void write(Write.Builder builder, List<List<Object>> rows) {
    Write write = builder.begin();
    List<Column> columns = write.columns();
    Batch batch = Batch.of(columns, rows.size());
    for (List<Object> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        ColumnType type = columns.get(i).type();
        Values.append(
            batch.vector(i), type, row.get(i) == null ? null : Values.coerce(type, row.get(i)));
      }
    }
    batch.setSize(rows.size());
    try (Stager stager = write.plan().open(0)) {
      if (!rows.isEmpty()) {
        stager.add(batch);
      }
      write.commit(List.of(stager.finish()), TaskRunner.threads(1));
    }
  }

  public List<List<Object>> rows(String name) {
    return rows(table(name));
  }

  /** In key order. */
  public static List<List<Object>> rows(StoredTable table) {
    Snapshot snapshot = table.latest();
    List<Column> columns = snapshot.schema().columns();
    List<List<Object>> rows = new ArrayList<>();
    try (BatchReader reader = ScanPlan.of(table, snapshot, columns, Filter.ALL).openInKeyOrder()) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        for (int row = 0; row < batch.size(); row++) {
          List<Object> values = new ArrayList<>();
          for (int i = 0; i < columns.size(); i++) {
            values.add(Values.get(batch.vector(i), columns.get(i).type(), row));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }

  public TableSpec spec(String name) {
    return table(name).latest().shape().toSpec();
  }

  private Workplace place() {
    return new Workplace(store, rootFaults.wrap(local(root)), runner, clock(), notices::add);
  }

  public static BackupOptions backupOf(String... tables) {
    return new BackupOptions("store", "root", tables);
  }

  public static RestoreOptions restoreOf(String... tables) {
    return new RestoreOptions("store", "root", tables);
  }

  public Report run(BackupOptions options) {
    return BackupRun.run(options, place());
  }

  public Report run(RestoreOptions options) {
    return RestoreRun.run(options, place());
  }

  public Outcome backUp(String table) {
    return backUp(backupOf(table));
  }

  public Outcome backUp(BackupOptions options) {
    return run(options).requireSuccess().outcomes().get(0);
  }

  public Outcome restore(RestoreOptions options) {
    return run(options).requireSuccess().outcomes().get(0);
  }

  /** The rows of the newest backup, restored under a name of its own. */
  public List<List<Object>> restored(String table) {
    return restored(restoreOf(table));
  }

  public List<List<Object>> restored(RestoreOptions options) {
    return rows(restore(options.tableSuffix("_" + store.tables().size())).table());
  }

  /** The closing line of a restore that must fail and create nothing. */
  public String refusal(RestoreOptions options) {
    List<TableName> before = store.tables();
    Report report = run(options);
    assertThat(report.succeeded()).as("%s", report).isFalse();
    assertThat(store.tables()).isEqualTo(before);
    return report.toString();
  }

  public TableBackups backups(String table) {
    return new BackupRoot(local(root)).find(new TablePattern(table)).get(0);
  }

  public Path pathOf(Outcome backup) {
    return Path.of(backups(backup.table()).points().get(backup.toMs()).path());
  }

  public List<Path> dataFiles(Outcome backup) {
    return backups(backup.table()).points().get(backup.toMs()).dataFiles().stream()
        .map(pathOf(backup)::resolve)
        .toList();
  }

  public static void flipByte(Path file, int position) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[position] ^= 1;
    Files.write(file, bytes);
  }

  public static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  public static void copy(Path from, Path to, Predicate<String> names) throws IOException {
    for (Path file : files(from)) {
      if (names.test(file.getFileName().toString())) {
        Path target = to.resolve(from.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
  }
}
