package dev.nyala.internal.log;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.FileStore;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * One commit's dealings with the log's claim file. A writer that keeps losing claims the next turn,
 * and others wait before they publish. Claims affect timing only, so they need no atomicity, and no
 * agreement between clocks: one that is not renewed lapses on the clock of whoever waits.
 */
final class Turn implements AutoCloseable {
  private static final String CLAIM = "claim";
  private static final String PROCESS = UUID.randomUUID().toString();
  private static final int LOSSES_BEFORE_CLAIM = 4;
  private static final Duration PATIENCE = Duration.ofMillis(50);
  private static final Duration LAPSE = Duration.ofSeconds(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);
  private static final Executor RENEWER =
      CompletableFuture.delayedExecutor(LAPSE.toMillis() / 4, TimeUnit.MILLISECONDS);

  /** A claim is renewed for this many times the longest attempt, so a hung writer loses it. */
  private static final int RENEWAL_FACTOR = 10;

  private final FileStore store;
  private final String owner = PROCESS + "/" + Thread.currentThread().getId() + "/";
  private int losses;
  private long longestAttemptNanos;
  private long renewUntilNanos;
  private boolean claimed;

  Turn(FileStore store) {
    this.store = store;
  }

  /** Notes a lost race, and claims the next turn if that happens too often or costs too much. */
  void lost(long attemptNanos) {
    losses++;
    longestAttemptNanos = Math.max(longestAttemptNanos, attemptNanos);
    if (losses >= LOSSES_BEFORE_CLAIM || longestAttemptNanos > PATIENCE.toNanos()) {
      awaitOthers();
      claim();
    }
  }

  /** Returns once no other writer has a live claim. */
  void awaitOthers() {
    String seen = "";
    long seenSince = 0;
    long start = System.nanoTime();
    for (Optional<String> claim = rivalClaim(); claim.isPresent(); claim = rivalClaim()) {
      long now = System.nanoTime();
      if (!claim.get().equals(seen)) {
        seen = claim.get();
        seenSince = now;
      } else if (now - seenSince > LAPSE.toNanos()) {
        bestEffort(() -> store.delete(CLAIM));
        return;
      }
      LockSupport.parkNanos(Math.min(LONGEST_PAUSE.toNanos(), 200_000 + (now - start) / 8));
      if (Thread.currentThread().isInterrupted()) {
        throw new NyalaException(
            "Interrupted while waiting to commit to %s. Nothing was written."
                .formatted(store.describe("")));
      }
    }
  }

  private Optional<String> rivalClaim() {
    try {
      return store
          .read(CLAIM)
          .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
          .filter(claim -> !claim.startsWith(owner));
    } catch (NyalaException e) {
      // S3 fails the read of a claim that is being renewed, and no commit may fail for that.
      LoggerFactory.getLogger(Turn.class).debug("A claim was not read", e);
      return Optional.empty();
    }
  }

  private synchronized void claim() {
    renewUntilNanos = System.nanoTime() + RENEWAL_FACTOR * longestAttemptNanos;
    write();
    if (!claimed) {
      claimed = true;
      RENEWER.execute(this::renew);
    }
  }

  private synchronized void renew() {
    if (claimed) {
      if (System.nanoTime() - renewUntilNanos < 0) {
        write();
      }
      RENEWER.execute(this::renew);
    }
  }

  private void write() {
    bestEffort(
        () -> store.overwrite(CLAIM, (owner + System.nanoTime()).getBytes(StandardCharsets.UTF_8)));
  }

  @Override
  public synchronized void close() {
    if (claimed) {
      claimed = false;
      bestEffort(
          () -> {
            if (rivalClaim().isEmpty()) {
              store.delete(CLAIM);
            }
          });
    }
  }

  private static void bestEffort(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Turn.class).debug("A claim was not updated", e);
    }
  }
}
