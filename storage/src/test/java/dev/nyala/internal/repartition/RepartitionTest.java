package dev.nyala.internal.repartition;

import static dev.nyala.client.TestTables.KV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.RowChange;
import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.log.SettableClock;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepartitionTest extends TableFixture {
  private static final RangeSpec LOW = RangeSpec.between(0, 100);
  private static final TableSpec TWO_RANGES =
      KV.toBuilder()
          .rangeColumns("k")
          .hash(2, "k")
          .range(LOW)
          .range(RangeSpec.between(100, 200))
          .build();

  @Test
  void mergingRangesThatHashAlikeMovesNoData() {
    create(TWO_RANGES);
    commit(write(Operation.INSERT).begin(), rows(0, 200, "a"));
    Set<String> files = filesOnDisk();

    Repartition.merge(stored, RangeSpec.between(0, 200), TaskRunner.LOCAL);

    assertThat(stored.latest().layout().tabletCount()).isEqualTo(2);
    assertThat(filesInUse()).isEqualTo(files);
    assertThat(table.changes(1, 2)).isEmpty();
  }

  @Test
  void wrongBoundsAreExplained() {
    create(TWO_RANGES);

    assertThatThrownBy(() -> Repartition.split(stored, List.of(List.of(100)), TaskRunner.LOCAL))
        .hasMessageContainingAll("db.t", "already starts");
    assertThatThrownBy(() -> Repartition.split(stored, List.of(List.of(300)), TaskRunner.LOCAL))
        .hasMessageContaining("No range holds");
    assertThatThrownBy(() -> Repartition.merge(stored, RangeSpec.between(0, 150), TaskRunner.LOCAL))
        .hasMessageContaining("100 <= VALUES < 200 reaches outside");
  }

  @Test
  void balancingSplitsAFrequentFirstValueByTheNextColumn() {
    create(
        TableSpec.builder()
            .column("id", ColumnType.Scalar.INT)
            .column("country", ColumnType.Scalar.STRING)
            .primaryKey("id", "country")
            .rangeColumns("country", "id")
            .build());
    Random random = new Random(1);
    // Half of the rows are in one country, a quarter in the next, and so on.
    commit(
        write(Operation.INSERT).begin(),
        IntStream.range(0, 300_000)
            .mapToObj(id -> List.of(id, "c" + Integer.numberOfLeadingZeros(random.nextInt())))
            .toList());

    Snapshot balanced = Repartition.balance(stored, 14_000, TaskRunner.LOCAL);

    List<Long> rows =
        balanced.layout().entries().stream()
            .map(entry -> balanced.tablet(entry.tablets().get(0)).liveRows())
            .toList();
    assertThat(rows.subList(0, rows.size() - 1))
        .hasSize(21)
        .allMatch(count -> Math.abs(count - 14_000) <= 1_400);
    assertThat(balanced.liveRows()).isEqualTo(300_000);
  }

  private StoredTable staging(List<List<Object>> rows) {
    StoredTable staging = warehouse.create(TableName.parse("staging"), KV);
    commit(Write.to(staging, staging.latest()).begin(), rows);
    return staging;
  }

  @Test
  void anExchangeSwapsOneRangesRows() {
    create(TWO_RANGES);
    commit(write(Operation.INSERT).begin(), rows(98, 102, "old"));
    StoredTable staging = staging(rows(99, 100, "new"));

    Exchange.run(stored, LOW, staging, TaskRunner.LOCAL);

    assertThat(contents())
        .containsExactly(List.of(99, "new"), List.of(100, "old"), List.of(101, "old"));
    assertThat(TestTables.contents(TestTables.client(staging))).isEqualTo(rows(98, 100, "old"));
    assertThat(table.changes(1, table.version()).map(RowChange::operation))
        .containsExactlyInAnyOrder(Operation.DELETE, Operation.UPDATE);
    assertThat(table.pins()).isEmpty();
  }

  @Test
  void anExchangeRefusesRowsOutsideTheRangeAndOtherShapes() {
    create(TWO_RANGES);
    StoredTable staging = staging(rows(99, 101, "new"));

    assertThatThrownBy(() -> Exchange.run(stored, LOW, staging, TaskRunner.LOCAL))
        .hasMessageContainingAll("default.staging", "outside the range", "(k=100)");
    staging.alter(List.of(new Alteration.RenameColumn("v", "w")));
    assertThatThrownBy(() -> Exchange.run(stored, LOW, staging, TaskRunner.LOCAL))
        .hasMessageContaining("same columns");
    assertThat(table.version()).isZero();
  }

  /** Returns the staging table. */
  private StoredTable stopHalfWay() {
    create(TWO_RANGES);
    commit(write(Operation.INSERT).begin(), rows(0, 2, "old"));
    StoredTable staging = staging(rows(5, 6, "new"));
    Clock dying =
        new SettableClock(clock.instant()) {
          @Override
          public Instant instant() {
            if (table.version() > 1) {
              throw new NyalaException("The process died");
            }
            return super.instant();
          }
        };
    StoredTable doomed = TestTables.reopen(staging, dying);
    assertThatThrownBy(() -> Exchange.run(stored, LOW, doomed, TaskRunner.LOCAL))
        .hasMessageContainingAll("half done", "again");
    return staging;
  }

  @Test
  void aHalfDoneExchangeThatIsRolledBackStartsAfresh() {
    StoredTable staging = stopHalfWay();
    table.rollback(1);

    Exchange.run(stored, LOW, staging, TaskRunner.LOCAL);

    assertThat(contents()).isEqualTo(rows(5, 6, "new"));
  }

  @Test
  void aWriteToTheOtherTableMeanwhileStopsAnExchangeBeforeItChangesAnything() {
    create(TWO_RANGES);
    StoredTable staging = staging(rows(5, 6, "new"));
    Consumer<Edit> rival = once(() -> TestTables.client(staging).write(put(6, "late")));
    TaskRunner racing =
        new TaskRunner() {
          @Override
          public <R extends Serializable> List<R> run(
              String description, List<? extends Task<R>> tasks) {
            rival.accept(null);
            return TaskRunner.LOCAL.run(description, tasks);
          }
        };

    assertThatThrownBy(() -> Exchange.run(stored, LOW, staging, racing))
        .hasMessageContaining("Nothing was exchanged");
    assertThat(table.version()).isZero();
    assertThat(staging.latest().pins()).isEmpty();
  }

  @Test
  void anExchangeThatStopsHalfWayLosesNothingAndIsFinishedByRunningItAgain() {
    StoredTable staging = stopHalfWay();
    clock.advance(Duration.ofDays(100));
    table.expire(clock.instant());

    Exchange.run(stored, LOW, staging, TaskRunner.LOCAL);

    assertThat(contents()).isEqualTo(rows(5, 6, "new"));
    assertThat(TestTables.contents(TestTables.client(staging))).isEqualTo(rows(0, 2, "old"));
  }
}
