package dev.nyala.internal.task;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs tasks on the caller's thread and a few others, so one task costs no hand-over. */
public record ThreadRunner(int threads) implements TaskRunner {
  private static final ExecutorService POOL =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "nyala-task");
            thread.setDaemon(true);
            return thread;
          });

  /**
   * Does the work on another thread and waits, so that interrupting the caller does not reach it.
   */
  public static <T> T aside(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, POOL).join();
  }

  @Override
  public <R extends Serializable> List<R> run(String description, List<? extends Task<R>> tasks) {
    Map<Integer, R> results = new ConcurrentHashMap<>();
    AtomicInteger next = new AtomicInteger();
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    Runnable worker =
        () -> {
          try {
            for (int i = next.getAndIncrement();
                i < tasks.size() && failure.get() == null;
                i = next.getAndIncrement()) {
              results.put(i, tasks.get(i).call());
            }
          } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
          }
        };
    CompletableFuture<?>[] others =
        new CompletableFuture<?>[Math.max(0, Math.min(threads, tasks.size()) - 1)];
    Arrays.setAll(others, i -> CompletableFuture.runAsync(worker, POOL));
    try {
      worker.run();
    } finally {
      // No task outlives the call, even a failed one: the caller may delete their files next.
      CompletableFuture.allOf(others).join();
    }
    RuntimeException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
    return IntStream.range(0, tasks.size())
        .mapToObj(i -> Objects.requireNonNull(results.get(i)))
        .toList();
  }
}
