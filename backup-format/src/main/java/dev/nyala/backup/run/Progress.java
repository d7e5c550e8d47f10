package dev.nyala.backup.run;

import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Says at intervals how many tasks of a long step are done. A quick step says nothing.
 *
 * @param counters makes a counter for each step
 */
public record Progress(
    TaskRunner runner, Supplier<Counter> counters, Duration every, Consumer<String> lines)
    implements TaskRunner {
  public static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);

  /** Travels with each task, which calls it when it is done. */
  public interface Tick extends Runnable, Serializable {}

  /** The ticks of one step, and their number as this process sees it. */
  public record Counter(Tick tick, LongSupplier ticks) {
    /** For tasks that run on this process's threads. */
    public static Counter inProcess() {
      AtomicLong ticks = new AtomicLong();
      return new Counter(ticks::incrementAndGet, ticks::get);
    }
  }

  @Override
  public <R extends Serializable> List<R> run(String description, List<? extends Task<R>> tasks) {
    Counter counter = counters.get();
    AtomicBoolean isLong = new AtomicBoolean();
    Runnable report =
        () -> {
          isLong.set(true);
          lines.accept(
              "%s: %d of %s done"
                  .formatted(
                      description, counter.ticks().getAsLong(), Text.count(tasks.size(), "task")));
        };
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    Future<?> reports =
        timer.scheduleWithFixedDelay(
            report, every.toMillis(), every.toMillis(), TimeUnit.MILLISECONDS);
    List<R> results;
    try {
      results =
          runner.run(
              description,
              tasks.stream().map(task -> new Counted<R>(task, counter.tick())).toList());
    } finally {
      reports.cancel(false);
      timer.shutdown();
    }
    if (isLong.get()) {
      report.run();
    }
    return results;
  }

  private record Counted<R extends Serializable>(Task<R> task, Tick tick) implements Task<R> {
    @Override
    public R call() {
      R result = task.call();
      tick.run();
      return result;
    }

    @Override
    public long bytes() {
      return task.bytes();
    }

    @Override
    public List<String> preferredHosts() {
      return task.preferredHosts();
    }
  }
}
