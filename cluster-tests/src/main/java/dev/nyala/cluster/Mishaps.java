package dev.nyala.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * A Spark plugin that strikes when a task has written its files and not yet reported them. It kills
 * the executor of partition 1 in an application's first stages, and stalls partition 0 until a
 * speculative attempt has finished too. Each event leaves a file in the directory of {@link
 * #EVENTS}.
 */
public final class Mishaps implements SparkPlugin {
  static final String EVENTS = "spark.mishaps.events";
  private static final int STAGES_WITH_KILLS = 2;
  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);

  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new OnExecutor();
  }

  private static final class OnExecutor implements ExecutorPlugin {
    private static final ThreadLocal<TaskContext> TASK = new ThreadLocal<>();
    private Path events = Path.of("");

    @Override
    public void init(PluginContext context, Map<String, String> extraSettings) {
      events = Path.of(context.conf().get(EVENTS));
    }

    @Override
    public void onTaskStart() {
      TASK.set(TaskContext.get());
    }

    @Override
    public void onTaskSucceeded() {
      TaskContext finished = TASK.get();
      TASK.remove();
      int stage = finished.stageId();
      if (finished.partitionId() == 1 && stage < STAGES_WITH_KILLS && isFirst("killed-" + stage)) {
        Runtime.getRuntime().halt(137);
      }
      if (finished.partitionId() == 0 && stage == 0 && isFirst("stalled")) {
        stall();
      } else if (finished.partitionId() == 0 && stage == 0) {
        isFirst("overtaken");
      }
    }

    private void stall() {
      Instant deadline = Instant.now().plus(LONGEST_STALL);
      while (!Files.exists(events.resolve("overtaken"))
          && Instant.now().isBefore(deadline)
          && !Thread.currentThread().isInterrupted()) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      }
    }

    private boolean isFirst(String event) {
      try {
        return events.resolve(event).toFile().createNewFile();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
