package dev.nyala.backup.run;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.TableName;
import java.time.Clock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/**
 * What a run needs from its host.
 *
 * @param root the backup root
 * @param notices takes lines for the operator, from any thread
 */
public record Workplace(
    Warehouse store, FileStore root, TaskRunner runner, Clock clock, Consumer<String> notices) {
  /** Opens the store and the root that the options name. */
  public static Workplace open(
      RunOptions<?> options,
      Configuration hadoop,
      TaskRunner runner,
      Supplier<Progress.Counter> counters) {
    return new Workplace(
        Warehouse.open(options.store, hadoop),
        FileStores.open(options.rootPath, hadoop),
        new Progress(runner, counters, options.progressEvery, options.notices),
        Clock.systemUTC(),
        options.notices);
  }

  public void notice(TableName table, String text) {
    notices.accept(table + ": " + text);
  }
}
