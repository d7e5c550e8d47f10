package dev.nyala.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.NoSuchTableException;
import dev.nyala.error.TableExistsException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Stops a client at each file operation of a change to the catalog, to crash it or let another in.
 */
class WarehouseRaceTest extends StoreFixture {
  private static final TableName MOVED = TableName.parse("db.moved");

  /** Each starts with one table dropped under {@code MOVED} and one live under {@code NAME}. */
  enum Step {
    CREATE,
    RENAME,
    DROP,
    PURGE,
    UNDROP;

    void run(Warehouse store) {
      switch (this) {
        case CREATE -> store.create(MOVED, SPEC);
        case RENAME -> store.rename(NAME, MOVED);
        case DROP -> store.drop(NAME, false);
        case PURGE -> store.drop(NAME, true);
        case UNDROP -> store.undrop(MOVED);
      }
    }

    boolean succeeds(Warehouse store) {
      try {
        run(store);
        return true;
      } catch (TableExistsException | NoSuchTableException e) {
        return false;
      }
    }

    boolean takesTheFreeName() {
      return this != DROP && this != PURGE;
    }
  }

  /**
   * Repeats a scenario on fresh stores, with the interruption before each change of a file in turn.
   */
  private void beforeEachChange(Consumer<Faults> interruption, Consumer<Warehouse> scenario) {
    FileStore base = root;
    AtomicBoolean reached = new AtomicBoolean(true);
    for (int step = 0; reached.getAndSet(false); step++) {
      root = base.child("" + step);
      other = Warehouse.open(root, clock);
      other.create(MOVED, SPEC);
      other.drop(MOVED, false);
      other.create(NAME, SPEC);
      Faults hooks = new Faults();
      Predicate<Faults.Call> changes = Faults.Call::changesFiles;
      hooks.before(
          changes.and(Faults.nth(step)),
          () -> {
            reached.set(true);
            interruption.accept(hooks);
          });
      scenario.accept(Warehouse.open(hooks.wrap(root), clock));
    }
  }

  /**
   * Listed tables take commits, unlisted ones can be created, and in the end nothing is left over.
   */
  private void checkStoreIsSound() {
    for (TableName name : List.of(NAME, MOVED)) {
      assertThat(other.find(name).isPresent()).isEqualTo(other.tables().contains(name));
      other.find(name).orElseGet(() -> other.create(name, SPEC)).pin("works", 0);
    }
    sweepAfter(Duration.ofDays(8));
    assertThat(tableDirectories())
        .containsExactlyInAnyOrder(other.table(NAME).id(), other.table(MOVED).id());
  }

  @ParameterizedTest
  @EnumSource
  void aCrashAtAnyPointHeals(Step step) {
    beforeEachChange(
        Faults::crash,
        crashing -> {
          StoredTable opened = other.table(NAME);
          Throwable failure = catchThrowable(() -> step.run(crashing));
          if (failure == null) {
            assertThat(other.find(step.takesTheFreeName() ? MOVED : NAME).isPresent())
                .isEqualTo(step.takesTheFreeName());
          }
          if (other.tables().isEmpty()) {
            assertThatThrownBy(() -> opened.pin("late", 0))
                .isInstanceOf(NoSuchTableException.class);
          }
          checkStoreIsSound();
        });
  }

  static Stream<Arguments> pairs() {
    return Stream.of(Step.values())
        .flatMap(first -> Stream.of(Step.values()).map(second -> Arguments.of(first, second)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void anotherClientMayActAtAnyPoint(Step step, Step rival) {
    AtomicBoolean rivalSucceeded = new AtomicBoolean();
    beforeEachChange(
        hooks -> rivalSucceeded.set(rival.succeeds(other)),
        paused -> {
          rivalSucceeded.set(false);
          boolean succeeded;
          try {
            succeeded = step.succeeds(paused);
          } catch (CommitInDoubtException e) {
            // The log that would tell has been deleted.
            assertThat(rival).isEqualTo(Step.PURGE);
            succeeded = false;
          }
          long takers =
              Stream.of(
                      succeeded && step.takesTheFreeName(),
                      rivalSucceeded.get() && rival.takesTheFreeName())
                  .filter(took -> took)
                  .count();
          assertThat(succeeded || rivalSucceeded.get()).isTrue();
          assertThat(takers).isEqualTo(other.find(MOVED).stream().count());
          checkStoreIsSound();
        });
  }
}
