package dev.nyala.internal.task;

import java.io.Serializable;
import java.util.List;

/** Runs tasks in parallel: on threads here, or on a cluster's executors. */
public interface TaskRunner {
  /** Runs on this process's threads. */
  TaskRunner LOCAL = new ThreadRunner(Runtime.getRuntime().availableProcessors());

  /** Runs up to that many tasks of a call at once, on this process's threads. */
  static TaskRunner threads(int count) {
    return new ThreadRunner(count);
  }

  /**
   * Returns the tasks' results in order, or throws what a failed task threw.
   *
   * @param description what the tasks do, for people who watch them
   */
  <R extends Serializable> List<R> run(String description, List<? extends Task<R>> tasks);
}
