package dev.nyala.backup.load;

import dev.nyala.backup.format.RowAction;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.write.StagePlan;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Stager;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Operation;
import dev.nyala.schema.WriteResult;
import java.util.List;
import java.util.stream.IntStream;

/** Puts rows from elsewhere through an ordinary write, as one commit. */
public final class Loader {
  private Loader() {}

  /** Where a key comes more than once, a later source overrules an earlier one. */
  public static WriteResult load(
      String description, Write write, List<Rows> sources, TaskRunner runner) {
    StagePlan plan = write.plan();
    List<StageTask> tasks =
        IntStream.range(0, sources.size())
            .mapToObj(i -> new StageTask(plan, i, sources.get(i)))
            .toList();
    return write.commit(runner.run(description, tasks), runner);
  }

  /**
   * As {@link #load}, for rows that end in a {@link RowAction}. Deleting an absent key is no error.
   */
  public static WriteResult apply(
      String description, Write.Builder write, List<Rows> changes, TaskRunner runner) {
    List<Rows> operations =
        changes.stream()
            .map(rows -> rows.map(batch -> RowAction.translate(batch, Loader::operation)))
            .toList();
    return load(description, write.operationPerRow().begin(), operations, runner);
  }

  private static long operation(long action) {
    return (action == RowAction.DELETE ? Operation.DELETE_IGNORE : Operation.UPSERT_IGNORE)
        .ordinal();
  }

  private record StageTask(StagePlan plan, int partition, Rows source) implements Task<Staged> {
    @Override
    public Staged call() {
      try (Stager stager = plan.open(partition);
          BatchReader rows = source.open()) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          stager.add(batch);
        }
        return stager.finish();
      }
    }
  }
}
