package dev.nyala.backup.run;

import dev.nyala.error.NyalaException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one job for each table, several at once, and keeps a failure from stopping the others. */
public final class TableJobs {
  private static final Logger LOG = LoggerFactory.getLogger(TableJobs.class);

  private record Job(String table, Supplier<Outcome> work) {}

  private final List<Job> jobs = new ArrayList<>();
  private final Set<String> running = ConcurrentHashMap.newKeySet();
  private final AtomicInteger done = new AtomicInteger();
  private final AtomicBoolean failed = new AtomicBoolean();
  private final RunOptions<?> options;
  private final Consumer<String> notices;

  public TableJobs(RunOptions<?> options, Consumer<String> notices) {
    this.options = options;
    this.notices = notices;
  }

  public void add(String table, Supplier<Outcome> work) {
    jobs.add(new Job(table, work));
  }

  /** Runs a step that adds jobs. If it fails, the failure takes their place in the report. */
  public void prepare(String table, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      add(
          table,
          () -> {
            throw e;
          });
    }
  }

  public Report run(int parallelism) {
    // New threads inherit the caller's Spark job group and scheduler pool.
    ExecutorService workers = Executors.newFixedThreadPool(parallelism);
    try {
      List<CompletableFuture<Outcome>> outcomes =
          jobs.stream()
              .map(job -> CompletableFuture.supplyAsync(() -> attempt(job), workers))
              .toList();
      workers.shutdown();
      Duration every = options.progressEvery;
      for (int waits = 1;
          !workers.awaitTermination(every.toMillis(), TimeUnit.MILLISECONDS);
          waits++) {
        notices.accept(
            "After %d s: %d of %d tables done; working on %s"
                .formatted(
                    every.multipliedBy(waits).toSeconds(),
                    done.get(),
                    jobs.size(),
                    String.join(", ", running)));
      }
      return new Report(outcomes.stream().map(CompletableFuture::join).toList());
    } catch (InterruptedException e) {
      workers.shutdownNow();
      Thread.currentThread().interrupt();
      throw new NyalaException(
          "The run was interrupted. Run it again; nothing that it left is in the way.", e);
    }
  }

  private Outcome attempt(Job job) {
    if (options.failOnFirstError && failed.get()) {
      return Outcome.unsuccessful(job.table(), null);
    }
    long start = System.nanoTime();
    running.add(job.table());
    Outcome outcome;
    try {
      outcome = job.work().get();
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      if (!(e instanceof NyalaException)) {
        LOG.error("Unexpected failure for table {}", job.table(), e);
      }
      failed.set(true);
      outcome = Outcome.unsuccessful(job.table(), e);
    }
    running.remove(job.table());
    done.incrementAndGet();
    return outcome.taking(Duration.ofNanos(System.nanoTime() - start));
  }
}
