package dev.nyala.internal.io;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs the parties of a race. */
public final class Threads {
  private Threads() {}

  /** Starts the tasks together, and returns their results in order. */
  public static <T> List<T> all(int count, IntFunction<T> task) {
    Phaser start = new Phaser(count);
    List<CompletableFuture<T>> running =
        IntStream.range(0, count)
            .mapToObj(
                each ->
                    start(
                        () -> {
                          start.arriveAndAwaitAdvance();
                          return task.apply(each);
                        }))
            .toList();
    return running.stream().map(CompletableFuture::join).toList();
  }

  public static <T> CompletableFuture<T> start(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, runnable -> new Thread(runnable).start());
  }
}
