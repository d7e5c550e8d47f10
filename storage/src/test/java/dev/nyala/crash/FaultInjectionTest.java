package dev.nyala.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.nyala.client.Row;
import dev.nyala.client.Table;
import dev.nyala.client.TestTables;
import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails or stalls, in turn, every file operation of each kind of change to a table. */
class FaultInjectionTest {
  private static final TaskRunner ONE_THREAD = TaskRunner.threads(1);
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final int ROWS = 4000;

  /** The next commit starts a directory of the log, and is followed by a checkpoint. */
  private static final int LAST_VERSION = 99;

  @TempDir static Path template;
  private static List<List<Object>> pinnedRows;

  @TempDir Path copies;
  private final SettableClock clock = new SettableClock(START);

  enum Change {
    /**
     * Two tasks; enough deaths for a bitmap file, and a fifth row set, which starts a compaction.
     */
    WRITE,
    ALTER,
    COMPACTION,
    SPLIT,
    CLEAN_UP;

    void run(StoredTable table) {
      switch (this) {
        case WRITE -> upsert(table, "new", 3);
        case ALTER ->
            table.alter(
                List.of(
                    new Alteration.AddColumn(Column.of("w", ColumnType.Scalar.INT).withDefault(7)),
                    new Alteration.DropRange(RangeSpec.between(0, ROWS / 2), false)));
        case COMPACTION -> Compaction.full(table, ONE_THREAD);
        case SPLIT -> Repartition.split(table, List.of(List.of(ROWS / 4)), ONE_THREAD);
        case CLEAN_UP -> Cleanup.expire(table, table.clock().instant());
      }
    }
  }

  enum Fault {
    EXCEPTION_BEFORE,
    EXCEPTION_AFTER,
    CRASH_BEFORE,
    CRASH_AFTER;

    void arm(Faults faults, int step, Runnable reached) {
      Runnable action =
          () -> {
            reached.run();
            if (this == CRASH_BEFORE || this == CRASH_AFTER) {
              faults.crash();
            }
            Faults.fail();
          };
      // A read has no effect to fail after, and a crash at one is a crash after the last write.
      Predicate<Faults.Call> matters = call -> this == EXCEPTION_BEFORE || call.changesFiles();
      if (this == EXCEPTION_BEFORE || this == CRASH_BEFORE) {
        faults.before(matters.and(Faults.nth(step)), action);
      } else {
        faults.after(matters.and(Faults.nth(step)), action);
      }
    }
  }

  /** Upserts every n-th key, from two tasks whose keys interleave. */
  private static void upsert(StoredTable table, String value, int every) {
    Write write =
        Write.to(table, table.latest())
            .columns(List.of("k", "v"))
            .operation(Operation.UPSERT)
            .begin();
    int first = table.latest().layout().tabletCount() > 1 ? 0 : ROWS / 2;
    List<Staged> staged = new ArrayList<>();
    try {
      for (int task = 0; task < 2; task++) {
        List<List<Object>> rows =
            IntStream.iterate(first + task * every, k -> k < ROWS, k -> k + 2 * every)
                .mapToObj(k -> List.<Object>of(k, value))
                .toList();
        staged.add(TestTables.stage(write, task, rows));
      }
      write.commit(staged, ONE_THREAD);
    } catch (RuntimeException e) {
      // As Spark does, even after a commit that threw.
      write.abort(staged);
      throw e;
    }
  }

  private static StoredTable open(FileStore directory, Clock clock) {
    return new StoredTable("id", TableName.parse("t"), new TableLog(directory, clock, () -> {}));
  }

  private static FileStore local(Path directory) {
    return FileStores.open(directory.toString(), new Configuration(false));
  }

  private static List<List<Object>> rows(StoredTable table) {
    return TestTables.contents(TestTables.client(table));
  }

  /** A table with a pin, a truncated log, history to expire and four row sets in each tablet. */
  @BeforeAll
  static void prepare() {
    SettableClock early = new SettableClock(START.minus(Duration.ofHours(20)));
    StoredTable table = open(local(template), early);
    table.create(
        TestTables.KV.toBuilder()
            .rangeColumns("k")
            .range(RangeSpec.between(0, ROWS / 2))
            .range(RangeSpec.between(ROWS / 2, ROWS))
            .build());
    upsert(table, "pinned", 1);
    pinnedRows = rows(table);
    while (table.latest().version() < LAST_VERSION - 7) {
      table.pin("kept", 1);
    }
    early.advance(Duration.ofHours(7));
    Cleanup.expire(table, early.instant());
    upsert(table, "expires", 50);
    upsert(table, "replaces all", 1);
    List.of(70, 110, 130).forEach(every -> upsert(table, "every " + every, every));
    table.pin("kept", 1);
    assertThat(table.latest().version()).isEqualTo(LAST_VERSION);
  }

  private FileStore copy(String name) throws IOException {
    Path target = copies.resolve(name);
    try (Stream<Path> files = Files.walk(template)) {
      for (Path file : files.toList()) {
        Files.copy(file, target.resolve(template.relativize(file)));
      }
    }
    return local(target);
  }

  static Stream<Arguments> cases() {
    return Stream.of(Change.values())
        .flatMap(change -> Stream.of(Fault.values()).map(fault -> Arguments.of(change, fault)));
  }

  @ParameterizedTest(name = "{0}, {1}")
  @MethodSource("cases")
  void theChangeIsWholeOrAbsentAndTheNextWriterCarriesOn(Change change, Fault fault)
      throws IOException {
    atEveryOperation(
        change,
        trial -> {
          fault.arm(trial.faults, trial.step, trial::reach);
          Throwable failure = trial.run();
          if (fault == Fault.CRASH_BEFORE || fault == Fault.CRASH_AFTER) {
            trial.faults.dropUnsynced();
          }

          StoredTable table = open(trial.directory, clock);
          String where = trial.describe(failure);
          boolean committed = table.latest().version() > LAST_VERSION;
          assertThat(State.of(table).equals(committed ? trial.after : trial.before))
              .as(where)
              .isTrue();
          checkReport(change, failure, committed, where);
          checkNextWriter(table, where);
        });
  }

  /** Another process compacts and ends all history, after a short or a long stall of this one. */
  @ParameterizedTest(name = "{0}, stalled for {1} hours")
  @CsvSource({
    "WRITE,0",
    "WRITE,7",
    "ALTER,7",
    "COMPACTION,0",
    "COMPACTION,7",
    "SPLIT,0",
    "CLEAN_UP,7"
  })
  void aChangeThatCleanUpOvertakesSucceedsUnlessItWasAbandoned(Change change, int hours)
      throws IOException {
    atEveryOperation(
        change,
        trial -> {
          StoredTable rival = open(trial.directory, clock);
          trial.faults.before(
              Faults.nth(trial.step),
              () -> {
                trial.reach();
                Compaction.full(rival, ONE_THREAD);
                rival.pin("kept", 1);
                clock.advance(Duration.ofHours(hours));
                Cleanup.expire(rival, clock.instant());
              });
          Throwable failure = trial.run();

          String where = trial.describe(failure);
          if (failure != null) {
            assertThat(hours).as(where).isPositive();
            assertThat(failure).as(where).hasMessageContaining("abandoned");
          }
          assertThat(State.of(rival).equals(failure == null ? trial.after : trial.before))
              .as(where)
              .isTrue();
          checkNextWriter(rival, where);
        });
  }

  /** Disturbs one operation after another, until a trial ends without reaching its own. */
  private void atEveryOperation(Change change, Consumer<Trial> disturb) throws IOException {
    StoredTable undisturbed = open(copy("undisturbed"), clock);
    State before = State.of(undisturbed);
    change.run(undisturbed);
    State after = State.of(undisturbed);

    int step = 0;
    Trial trial;
    do {
      clock.set(START);
      trial = new Trial(change, step++, before, after);
      disturb.accept(trial);
    } while (trial.reached);
    assertThat(step).isGreaterThan(3);
  }

  /** A split changes no row, so the tablets are counted too. */
  private record State(List<List<Object>> rows, long tablets) {
    static State of(StoredTable table) {
      return new State(FaultInjectionTest.rows(table), table.latest().layout().tabletCount());
    }
  }

  /** One run of a change on a fresh copy of the table. */
  private final class Trial {
    final Change change;
    final int step;
    final State before;
    final State after;
    final FileStore directory;
    final Faults faults = new Faults();
    volatile boolean reached;

    Trial(Change change, int step, State before, State after) throws IOException {
      this.change = change;
      this.step = step;
      this.before = before;
      this.after = after;
      this.directory = copy("" + step);
    }

    void reach() {
      reached = true;
    }

    Throwable run() {
      return catchThrowable(() -> change.run(open(faults.wrap(directory), clock)));
    }

    String describe(Throwable failure) {
      return "operation %d of %s, then %s".formatted(step, faults.takeCalls(), failure);
    }
  }

  private static void checkReport(
      Change change, Throwable failure, boolean committed, String where) {
    if (failure == null) {
      assertThat(committed).as(where).isTrue();
    } else {
      assertThat(failure).as(where).isInstanceOf(NyalaException.class);
      // A clean-up commits first, and may fail later as it deletes.
      assertThat(
              !committed || failure instanceof CommitInDoubtException || change == Change.CLEAN_UP)
          .as(where)
          .isTrue();
    }
  }

  private void checkNextWriter(StoredTable table, String where) {
    checkFilesOfKeptVersions(table, where);
    int count = rows(table).size();
    upsert(table, "next", 400);
    clock.advance(Duration.ofDays(1));
    Cleanup.expire(table, clock.instant());

    Table client = TestTables.client(table);
    assertThat(client.scan().count()).as(where).isEqualTo(count);
    assertThat(client.get(ROWS - 400).orElseThrow().get("v")).as(where).isEqualTo("next");
    assertThat(
            client
                .scan()
                .atVersion(1)
                .inKeyOrder()
                .rows()
                .map(Row::values)
                .toList()
                .equals(pinnedRows))
        .as(where)
        .isTrue();
    assertThat(table.files().list().keySet())
        .as(where)
        .isEqualTo(filesOf(Stream.of(table.at(1), table.latest())));
  }

  /** By name, since a cache could hide the loss of a file from a scan. */
  private static void checkFilesOfKeptVersions(StoredTable table, String where) {
    Stream<Snapshot> kept =
        Stream.concat(Stream.of(1L), table.history().stream().map(CommitInfo::version))
            .map(table::at);
    assertThat(table.files().list().keySet()).as(where).containsAll(filesOf(kept));
  }

  private static Set<String> filesOf(Stream<Snapshot> snapshots) {
    return snapshots.flatMap(Snapshot::files).collect(Collectors.toSet());
  }
}
