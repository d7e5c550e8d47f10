package dev.nyala.internal.upkeep;

import static dev.nyala.client.TestTables.KV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Row;
import dev.nyala.client.Table;
import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.error.DamagedFileException;
import dev.nyala.error.HistoryExpiredException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CleanupTest extends TableFixture {
  @Test
  void aLaterWriteEndsOldHistoryAndFreesItsFiles() {
    create(KV);
    table.write(put(1, "a"));
    table.write(put(1, "b"));
    clock.advance(Duration.ofDays(6));
    table.write(put(1, "c"));
    assertThat(table.scan().atVersion(1).count()).isOne();

    clock.advance(Duration.ofDays(8));
    table.write(put(1, "d"));

    assertThat(filesOnDisk()).hasSize(2);
    assertThatThrownBy(() -> table.changes(3, table.version()))
        .isInstanceOf(HistoryExpiredException.class)
        .hasMessageContaining("starts at version 4");
  }

  @Test
  void aPinKeepsItsVersionUntilItLapses() {
    create(KV);
    table.write(put(1, "a"));
    table.pin("report", 1);
    table.write(put(1, "b"));
    clock.advance(Duration.ofDays(29));
    table.expire(clock.instant());

    assertThat(rival().scan().atVersion(1).rows().map(Row::values))
        .containsExactlyElementsOf(rows(1, 2, "a"));
    assertThat(table.pins()).extracting(Table.Pin::name).containsExactly("report");

    clock.advance(Duration.ofDays(2));
    table.expire(clock.instant());

    assertThat(table.pins()).isEmpty();
    assertThat(filesOnDisk()).isEqualTo(filesInUse());
    assertThatThrownBy(() -> table.pin("late", 1)).isInstanceOf(HistoryExpiredException.class);
    assertThatThrownBy(() -> table.rollback(1)).isInstanceOf(HistoryExpiredException.class);
  }

  @Test
  void aRunningWriteSurvivesTheEndOfAllHistory() {
    create(KV);
    table.write(put(1, "a"));
    Write write =
        write(Operation.UPSERT)
            .during(
                once(
                    () -> {
                      table.write(put(1, "b"));
                      table.expire(clock.instant());
                    }))
            .begin();
    Staged staged = TestTables.stage(write, 0, rows(1, 3, "c"));
    clock.advance(Duration.ofHours(1));

    write.commit(List.of(staged), TaskRunner.LOCAL);

    assertThat(contents()).isEqualTo(rows(1, 3, "c"));
  }

  @Test
  void aWritePausedPastTheGraceFailsWholeAndItsFilesGo() {
    create(KV);
    Write write = write(Operation.INSERT).begin();
    Staged staged = TestTables.stage(write, 0, rows(0, 5, "late"));
    table.write(put(9, "a"));
    clock.advance(Cleanup.WRITE_GRACE.plusMinutes(1));

    // Another spelling of the store's path must not make live files look unused.
    TestTables.client(
            TestTables.warehouse(directory.resolve("store/../store/."), clock).table(stored.name()))
        .expire(clock.instant());

    assertThat(filesOnDisk()).isEqualTo(filesInUse());
    assertThatThrownBy(() -> write.commit(List.of(staged), TaskRunner.LOCAL))
        .isInstanceOf(WriteConflictException.class)
        .hasMessageContaining("abandoned");
    assertThat(contents()).isEqualTo(rows(9, 10, "a"));
  }

  @Test
  void aRewriteThatKeepsLosingFilesGivesUpAndBlamesTheHistoryNotTheTable() {
    create(KV);
    table.write(put(1, "a"));

    assertThatThrownBy(() -> stored.rewrite(this::readAFileThatHasComeAndGone))
        .isInstanceOf(WriteConflictException.class)
        .hasMessageContainingAll("db.t", "history_retention");
  }

  private Input readAFileThatHasComeAndGone(Snapshot begin) {
    table.pin("backup", begin.version());
    table.write(put(1, "b"));
    String file = filesInUse().iterator().next();
    table.write(put(1, "c"));
    table.expire(clock.instant());
    return stored.files().directory().open(file, 1);
  }

  @Test
  void filesOfALosingTaskAttemptAreNeverReadAndLaterRemoved() {
    create(KV);
    Write write = write(Operation.INSERT).begin();
    TestTables.stage(write, 0, rows(0, 5, "loser"));
    commit(write, rows(0, 5, "winner"));
    assertThat(filesOnDisk()).hasSize(2);

    clock.advance(Duration.ofDays(8));
    Cleanup.run(stored);

    assertThat(filesOnDisk()).hasSize(1);
    assertThat(contents()).isEqualTo(rows(0, 5, "winner"));
  }

  @Test
  void aMissingOrDamagedFileIsAnErrorThatNamesIt() throws IOException {
    create(KV);
    commit(write(Operation.INSERT).begin(), rows(0, 9000, "a"));
    commit(
        write(Operation.DELETE).begin(),
        rows(0, 9000, "a").stream().filter(row -> (Integer) row.get(0) % 7 == 0).toList());
    RowSet rowSet = stored.latest().tablets().iterator().next().rowSets().get(0);
    Path bitmap = Path.of(stored.files().directory().describe(rowSet.deaths().stored().file()));
    byte[] intact = Files.readAllBytes(bitmap);
    byte[] flipped = intact.clone();
    flipped[flipped.length - 1] ^= 1;

    Files.write(bitmap, flipped);
    assertThatThrownBy(this::contents)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(bitmap.toString());
    Files.write(bitmap, intact);
    Files.delete(Path.of(stored.files().directory().describe(rowSet.file())));
    assertThatThrownBy(this::contents)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(rowSet.file());
    assertThatThrownBy(table::compact).hasMessageContaining(rowSet.file());
  }
}
