package dev.nyala.internal.log;

import static dev.nyala.internal.io.Faults.once;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.Faults.Call;
import dev.nyala.internal.io.Faults.Kind;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.io.NotWrittenException;
import dev.nyala.internal.io.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forces each race of the commit protocol. The client's operations are hooked; the rival's are not.
 */
class LogRaceTest {
  private final Faults faults = new Faults();
  private FileStore store;
  private Log<List<String>> client;
  private Log<List<String>> rival;

  @BeforeEach
  void commitTwoVersions(@TempDir Path directory) {
    store = FileStores.open(directory.toString(), new Configuration(false));
    client = Words.log(faults.wrap(store));
    rival = Words.log(store);
    Words.count(client, 2);
  }

  private List<String> stored() {
    return Words.log(store).latest();
  }

  private void rivalCommitsAndTruncates(int commits) {
    Words.count(rival, commits);
    rival.truncate(Long.MAX_VALUE, Set.of());
  }

  @Test
  void theLoserOfARaceRebases() {
    faults.before(once(Call::publishesCommit), () -> rival.commit(Words.add("rival")));
    Words.count(client, 1);
    assertThat(stored()).containsExactly("0", "1", "rival", "3");
  }

  @Test
  void aCommitWhoseReplyIsLostIsAppliedOnce() {
    faults.after(
        once(Call::publishesCommit),
        () -> {
          rival.commit(Words.add("rival"));
          Faults.fail();
        });
    assertThat(client.commit(Words.add("mine"))).containsExactly("0", "1", "mine");
    assertThat(stored()).containsExactly("0", "1", "mine", "rival");
  }

  @Test
  void aFailedRequestThatARivalOvertakesIsALostRace() {
    faults.before(
        once(Call::publishesCommit),
        () -> {
          rival.commit(Words.add("rival"));
          Faults.fail();
        });
    assertThat(client.commit(Words.add("mine"))).containsExactly("0", "1", "rival", "mine");
  }

  @Test
  void anOutcomeThatCannotBeLookedUpIsInDoubt() {
    faults.after(Call::publishesCommit, faults::crash);
    assertThatThrownBy(() -> client.commit(Words.add("mine")))
        .isInstanceOf(CommitInDoubtException.class)
        .hasMessageContaining("000000000002.commit");
    assertThat(stored()).containsExactly("0", "1", "mine");
  }

  @Test
  void aPlainRefusalIsNotInDoubt() {
    NotWrittenException full = new NotWrittenException("The disk is full", null);
    faults.before(
        Call::publishesCommit,
        () -> {
          throw full;
        });
    assertThatThrownBy(() -> client.commit(Words.add("mine"))).isSameAs(full);
    assertThat(stored()).containsExactly("0", "1");
  }

  @Test
  void aFailedCheckpointFailsNoCommit() {
    faults.before(call -> call.file().endsWith(LogDirectory.CHECKPOINT), Faults::fail);
    Words.count(client, 110);
    assertThat(stored()).isEqualTo(Words.upTo(111));
  }

  @Test
  void aStaleReaderDoesNotTakeAHoleForTheEnd() {
    rivalCommitsAndTruncates(5);
    assertThat(client.latest()).isEqualTo(Words.upTo(6));
  }

  @Test
  void aSlowChangeStartsAgainFromBeyondTheHole() {
    client.commit(
        latest -> {
          if (latest.size() == 2) {
            rivalCommitsAndTruncates(Lineage.MAX_IDS + 10);
          }
          return Words.add("mine").rebase(latest);
        });
    assertThat(stored()).hasSize(Lineage.MAX_IDS + 13).endsWith("mine");
  }

  @Test
  void aCommitWrittenIntoAHoleIsMadeAgainAndMisleadsNobody() {
    Log<List<String>> bystander = Words.log(store);
    faults.before(
        once(Call::publishesCommit),
        () -> {
          Words.count(bystander, 1);
          rivalCommitsAndTruncates(3);
        });
    client.commit(Words.add("mine"));
    // The bystander's own version 2 is gone, but the client has left a file of that name.
    assertThat(store.exists(LogDirectory.path(2, LogDirectory.COMMIT))).isTrue();
    bystander.commit(Words.add("bystander"));
    assertThat(stored()).containsExactly("0", "1", "2", "3", "4", "5", "mine", "bystander");
    assertThat(bystander.at(2)).isEmpty();
    assertThat(bystander.history()).extracting(CommitInfo::version).containsExactly(5L, 6L, 7L);
  }

  @Test
  void aWriterWhoseDirectoryIsTruncatedUnderItHasOnlyLostARace() {
    faults.before(
        once(Call::publishesCommit),
        () -> {
          rivalCommitsAndTruncates(100);
          throw new NotWrittenException("The temporary file has gone", null);
        });
    assertThat(client.commit(Words.add("mine"))).hasSize(103);
  }

  @Test
  void aFirstCommitIsNotWrittenIntoAHole() {
    store.delete("");
    faults.before(once(Call::publishesCommit), () -> rivalCommitsAndTruncates(3));
    client.commit(Words.add("mine"));
    assertThat(stored()).containsExactly("0", "1", "2", "mine");
  }

  @Test
  void aCommitThatIsTruncatedAtOnceIsNotMadeAgain() {
    faults.after(once(Call::publishesCommit), () -> rivalCommitsAndTruncates(3));
    client.commit(Words.add("mine"));
    assertThat(stored()).containsExactly("0", "1", "mine", "3", "4", "5");
  }

  @Test
  void aCommitThatTheLogHasForgottenIsInDoubt() {
    faults.after(once(Call::publishesCommit), () -> rivalCommitsAndTruncates(Lineage.MAX_IDS));
    assertThatThrownBy(() -> client.commit(Words.add("mine")))
        .isInstanceOf(CommitInDoubtException.class);
    assertThat(stored()).containsOnlyOnce("mine");
  }

  @Test
  void aReaderSurvivesTruncationAtAnyStep() {
    for (int step = 0; step < 10; step++) {
      Words.count(rival, 3);
      int committed = rival.latest().size();
      Faults steps = new Faults();
      steps.before(Faults.nth(step), () -> rivalCommitsAndTruncates(2));
      List<String> read = Words.log(steps.wrap(store)).latest();
      assertThat(read)
          .hasSizeGreaterThanOrEqualTo(committed)
          .isEqualTo(Words.upTo(read.size() - 1));
    }
  }

  @Test
  void aHalfDoneTruncationLeavesNoHoleAboveACommit() {
    Words.count(rival, 5);
    Faults cleaner = new Faults();
    cleaner.after(call -> call.kind() == Kind.DELETE, cleaner::crash);
    assertThatThrownBy(() -> Words.log(cleaner.wrap(store)).truncate(6, Set.of()))
        .hasMessageContaining("Injected");
    assertThat(store.exists(LogDirectory.path(0, LogDirectory.COMMIT))).isFalse();
    assertThat(client.commit(Words.add("7"))).isEqualTo(Words.upTo(7));
  }

  @Test
  void contendingWritersAllSucceedBesideTruncation() {
    Threads.all(
        6,
        writer -> {
          Log<List<String>> log = writer % 2 == 0 ? rival : Words.log(store);
          for (int i = 0; i < 50; i++) {
            int version = log.commit(Words.add(writer + "." + i)).size() - 1;
            if (i % 10 == writer) {
              log.truncate(version, Set.of());
            }
          }
          return writer;
        });
    assertThat(stored()).hasSize(302).doesNotHaveDuplicates();
    assertThat(store.exists("claim")).isFalse();
  }

  @Test
  void aLongChangeIsNotStarvedByShortOnes() {
    AtomicBoolean done = new AtomicBoolean();
    Semaphore progress = new Semaphore(0);
    Faults shortWriter = new Faults();
    shortWriter.after(call -> call.file().endsWith("claim"), progress::release);
    Log<List<String>> log = Words.log(shortWriter.wrap(store));
    CompletableFuture<?> stream =
        Threads.start(
            () -> {
              while (!done.get()) {
                log.commit(Words.add("short"));
              }
              return done;
            });
    AtomicInteger attempts = new AtomicInteger();
    try {
      client.commit(
          latest -> {
            assertThat(attempts.incrementAndGet()).isLessThan(10);
            // Between two looks for a claim the short writer commits, unless it is waiting.
            progress.drainPermits();
            progress.acquireUninterruptibly(3);
            return Words.add("long").rebase(latest);
          });
    } finally {
      done.set(true);
      stream.join();
    }
    assertThat(stored()).containsOnlyOnce("long");
  }

  @Test
  void aClaimThatCannotBeReadFailsNoCommit() {
    store.overwrite("claim/in-the-way", new byte[0]);

    assertThat(client.commit(Words.add("2"))).isEqualTo(Words.upTo(2));
  }

  @Test
  void theClaimOfADeadWriterLapses() {
    store.overwrite("claim", new byte[] {'x'});
    assertThat(client.commit(Words.add("2"))).isEqualTo(Words.upTo(2));
    assertThat(store.exists("claim")).isFalse();
  }
}
