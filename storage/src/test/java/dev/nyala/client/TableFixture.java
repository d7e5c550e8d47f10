package dev.nyala.client;

import dev.nyala.internal.log.SettableClock;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store in a temporary directory, on a clock that the test moves. */
public abstract class TableFixture {
  protected final SettableClock clock = new SettableClock(Instant.parse("2026-01-01T00:00:00Z"));
  protected @TempDir Path directory;
  protected Warehouse warehouse;
  protected StoredTable stored;
  protected Table table;

  @BeforeEach
  void openStore() {
    warehouse = TestTables.warehouse(directory.resolve("store"), clock);
  }

  protected void create(TableSpec spec) {
    stored = warehouse.create(TableName.parse("db.t"), spec);
    table = TestTables.client(stored);
  }

  /** The same table as another process would have it, with no caches or locks in common. */
  protected Table rival() {
    return TestTables.client(TestTables.reopen(stored, clock));
  }

  protected static Mutation put(int k, String v) {
    return Mutation.upsert(TestTables.row("k", k, "v", v));
  }

  protected static Mutation remove(int k) {
    return Mutation.delete(Map.of("k", k));
  }

  protected static List<List<Object>> rows(int from, int to, String v) {
    return IntStream.range(from, to).mapToObj(k -> List.<Object>of(k, v)).toList();
  }

  protected Write.Builder write(Operation operation) {
    return Write.to(stored, stored.latest()).operation(operation);
  }

  protected static WriteResult commit(Write write, List<? extends List<?>> rows) {
    return write.commit(List.of(TestTables.stage(write, 0, rows)), TaskRunner.LOCAL);
  }

  protected List<List<Object>> contents() {
    return TestTables.contents(table);
  }

  protected Set<String> filesOnDisk() {
    return stored.files().list().keySet();
  }

  protected Set<String> filesInUse() {
    return stored.latest().files().collect(Collectors.toSet());
  }

  /** Runs the step once, in the middle of the next commit that the edit's owner attempts. */
  protected static Consumer<Edit> once(Runnable step) {
    AtomicBoolean done = new AtomicBoolean();
    return edit -> {
      if (!done.getAndSet(true)) {
        step.run();
      }
    };
  }
}
