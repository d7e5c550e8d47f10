package dev.nyala.internal.write;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.task.ThreadRunner;
import dev.nyala.schema.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets the threads of one process share commits to a table: whoever comes while one is under way
 * joins the next. Each write stays atomic, and one with a refused row fails alone. Thread-safe.
 */
public final class SharedCommit {
  private record Waiting(Intent intent, Part part, CompletableFuture<WriteResult> result) {}

  private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean leading = new AtomicBoolean();
  private final Object finished = new Object();

  /** As {@link Write#commit}, for a write that only applies rows. */
  public WriteResult commit(Write write, Staged staged) {
    Waiting mine =
        new Waiting(write.intent(), write.handOver(List.of(staged)), new CompletableFuture<>());
    queue.add(mine);
    while (awaitTurn(mine)) {
      Runnable upkeep;
      try {
        upkeep = commitWaiting(mine);
      } finally {
        synchronized (finished) {
          leading.set(false);
          finished.notifyAll();
        }
      }
      upkeep.run();
    }
    try {
      return mine.result().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Returns whether this thread must commit. It ignores interrupts: the outcome must be known. */
  private boolean awaitTurn(Waiting mine) {
    boolean interrupted = false;
    try {
      synchronized (finished) {
        while (!mine.result().isDone()) {
          if (leading.compareAndSet(false, true)) {
            return true;
          }
          try {
            finished.wait();
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
        return false;
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns the upkeep that is due, which nobody else need wait for. */
  private Runnable commitWaiting(Waiting mine) {
    List<Waiting> group = new ArrayList<>();
    // Writes that saw the same definition succeed or conflict together.
    while (!queue.isEmpty()
        && (group.isEmpty()
            || isAlike(group.get(0).intent().begin(), queue.element().intent().begin()))) {
      group.add(queue.remove());
    }
    // Interrupting this thread breaks its I/O, which must fail no write but its own.
    return group.equals(List.of(mine))
        ? commitTogether(group)
        : ThreadRunner.aside(() -> commitTogether(group));
  }

  private static Runnable commitTogether(List<Waiting> group) {
    while (!group.isEmpty()) {
      try {
        Publication.Published published =
            new Publication(
                    group.get(0).intent(),
                    group.stream().map(Waiting::part).toList(),
                    TaskRunner.LOCAL)
                .publish();
        for (int i = 0; i < group.size(); i++) {
          group.get(i).result().complete(published.results().get(i));
        }
        return published.upkeep();
      } catch (Publication.Refused e) {
        fail(group.remove(e.part), e.failure);
      } catch (RuntimeException | Error e) {
        group.forEach(waiting -> fail(waiting, e));
        group.clear();
      }
    }
    return () -> {};
  }

  private static boolean isAlike(Snapshot one, Snapshot other) {
    return one.generation() == other.generation() && one.definition().equals(other.definition());
  }

  private static void fail(Waiting waiting, Throwable failure) {
    if (failure instanceof RuntimeException && !(failure instanceof CommitInDoubtException)) {
      waiting.intent().table().files().discard(waiting.part().files);
    }
    waiting.result().completeExceptionally(failure);
  }
}
