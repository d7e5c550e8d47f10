package dev.nyala.internal.log;

import static dev.nyala.internal.log.LogDirectory.CHECKPOINT;
import static dev.nyala.internal.log.LogDirectory.COMMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTest {
  @TempDir Path directory;
  private FileStore store;
  private Log<List<String>> log;

  @BeforeEach
  void open() {
    store = FileStores.open(directory.resolve("log").toString(), new Configuration(false));
    log = Words.log(store);
  }

  private List<String> reopened() {
    return Words.log(store).latest();
  }

  private byte[] file(long version, String kind) {
    return store.read(LogDirectory.path(version, kind)).orElseThrow();
  }

  @Test
  void readingAndEmptyChangesWriteNothing() {
    assertThat(log.latest()).isEmpty();
    assertThat(log.at(0)).isEmpty();
    assertThat(log.history()).isEmpty();
    assertThat(log.lastAtOrBefore(Long.MAX_VALUE)).isEmpty();
    assertThat(log.commit(latest -> Optional.empty())).isEmpty();
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void everyVersionCanBeRead() {
    Log<List<String>> other = Words.log(store);
    for (int version = 0; version < 120; version++) {
      Words.count(log, 1);
      assertThat(other.latest()).isEqualTo(Words.upTo(version));
      assertThat(reopened()).isEqualTo(Words.upTo(version));
    }
    for (int version = 0; version < 120; version++) {
      assertThat(other.at(version)).contains(Words.upTo(version));
    }
    assertThat(other.at(120)).isEmpty();
    assertThat(other.history())
        .extracting(commit -> commit.summary().get("word"))
        .isEqualTo(Words.upTo(119));
    List<String> replayed = new ArrayList<>();
    other.replay(98, 101, (commit, actions) -> replayed.add(actions.get(0).get("word").toString()));
    assertThat(replayed).containsExactly("99", "100", "101");
  }

  @Test
  void timesNeverGoBack() {
    SettableClock clock = new SettableClock(Instant.EPOCH);
    Log<List<String>> timed = new Log<>(store, new Words(), clock);
    for (long millis : new long[] {10, 20, 15, 30}) {
      clock.set(Instant.ofEpochMilli(millis));
      Words.count(timed, 1);
    }
    assertThat(log.history())
        .extracting(CommitInfo::timeMillis)
        .containsExactly(10L, 20L, 20L, 30L);
    assertThat(
            LongStream.of(9, 10, 19, 20, 99)
                .map(millis -> log.lastAtOrBefore(millis).map(CommitInfo::version).orElse(-1L)))
        .containsExactly(-1L, 0L, 0L, 2L, 3L);
  }

  @Test
  void truncationKeepsTheFloorAndTheKeptVersions() {
    Words.count(log, 230);
    log.truncate(207, Set.of(3L));
    Log<List<String>> other = Words.log(store);
    assertThat(IntStream.range(0, 209).filter(version -> other.at(version).isPresent()))
        .containsExactly(3, 207, 208);
    assertThat(other.at(3)).contains(Words.upTo(3));
    assertThat(other.at(208)).contains(Words.upTo(208));
    assertThat(other.history()).hasSize(23);
    assertThatThrownBy(() -> other.replay(205, 210, (commit, actions) -> {}))
        .hasMessageContaining("all before 207");

    log.truncate(999, Set.of());
    assertThat(reopened()).isEqualTo(Words.upTo(229));
    assertThat(store.list(""))
        .extracting(FileStore.Entry::name)
        .containsExactly("000000000200", "000000000229.floor");
    assertThat(store.list("000000000200")).hasSize(2);
  }

  @Test
  void openingAndCommittingTakeAsManyOperationsInALongLog() {
    Words.count(log, 110);
    int early = operationsToOpenAndCommit();
    Words.count(log, 999);
    assertThat(operationsToOpenAndCommit()).isEqualTo(early);
  }

  private int operationsToOpenAndCommit() {
    Faults faults = new Faults();
    Words.count(Words.log(faults.wrap(store)), 1);
    return faults.takeCalls().size();
  }

  @Test
  void avroItselfReadsTheFiles() throws IOException {
    log.commit(Words.add("kudu"));
    try (DataFileStream<GenericRecord> records =
        new DataFileStream<>(
            new ByteArrayInputStream(file(0, COMMIT)), new GenericDatumReader<>())) {
      assertThat(records.getMetaString("nyala.format")).isEqualTo("1");
      assertThat(records.next().get("actions")).hasToString("[{\"word\": \"kudu\"}]");
      assertThat(records.hasNext()).isFalse();
    }
  }

  @Test
  void anyChangedByteOrShortFileIsAnErrorThatNamesIt() {
    Words.count(log, 2);
    byte[] intact = file(1, COMMIT);
    for (int at = 0; at < intact.length; at++) {
      byte[] changed = intact.clone();
      changed[at] ^= (byte) (1 << (at % 8));
      for (byte[] damaged : List.of(changed, Arrays.copyOf(intact, at))) {
        store.overwrite(LogDirectory.path(1, COMMIT), damaged);
        assertThatThrownBy(this::reopened)
            .as("byte %d", at)
            .isInstanceOf(NyalaException.class)
            .hasMessageContaining(LogDirectory.path(1, COMMIT));
      }
    }
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() {
    Words.count(log, 1);
    String text = new String(file(0, COMMIT), StandardCharsets.ISO_8859_1);
    store.overwrite(
        LogDirectory.path(0, COMMIT),
        text.replace("nyala.format\u00021", "nyala.format\u00022")
            .getBytes(StandardCharsets.ISO_8859_1));
    assertThatThrownBy(this::reopened)
        .hasMessageContainingAll(LogDirectory.path(0, COMMIT), "format version 2", "Upgrade");
  }

  @Test
  void missingCommitsAreAnErrorAndNotAnOlderState() {
    Words.count(log, 9);
    LongStream.of(4, 5, 6).forEach(version -> store.delete(LogDirectory.path(version, COMMIT)));
    assertThatThrownBy(this::reopened)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(LogDirectory.path(4, COMMIT));
  }

  @Test
  void aClientNoticesThatTheLastCommitWasDeleted() {
    Words.count(log, 3);
    store.delete(LogDirectory.path(2, COMMIT));
    assertThatThrownBy(log::latest).hasMessageContaining(LogDirectory.path(2, COMMIT));
  }

  @Test
  void theFloorsCheckpointMustExist() {
    Words.count(log, 9);
    log.truncate(5, Set.of());
    store.delete(LogDirectory.path(5, CHECKPOINT));
    assertThatThrownBy(this::reopened).hasMessageContaining(LogDirectory.path(5, CHECKPOINT));
  }

  @Test
  void aCommitUnderAnotherNumberIsAnError() {
    Words.count(log, 2);
    store.overwrite(LogDirectory.path(2, COMMIT), file(1, COMMIT));
    assertThatThrownBy(log::latest)
        .hasMessageContainingAll(LogDirectory.path(2, COMMIT), "holds version 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 5})
  void aClientFollowsALogThatWasDeletedAndMadeAgain(int commits) {
    List.of("a", "b", "c").forEach(word -> log.commit(Words.add(word)));
    store.delete("");
    Words.count(Words.log(store), commits);
    assertThat(log.latest()).isEqualTo(Words.upTo(commits - 1));
  }
}
