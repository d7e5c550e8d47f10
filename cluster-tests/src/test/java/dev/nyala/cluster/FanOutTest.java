package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.TestTables;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FanOutTest {
  private static final int TASKS = 200;
  private static final int TABLETS = 100;
  private static final int ROWS_PER_TASK = 500;

  @Test
  void filesGrowWithTasksPlusTabletsAndNotTheirProduct(@TempDir Path directory) {
    Faults watcher = new Faults();
    Warehouse store =
        Warehouse.open(
            watcher.wrap(FileStores.open(directory.toString(), new Configuration(false))),
            Clock.systemUTC());
    StoredTable table =
        store.create(TableName.parse("t"), TestTables.KV.toBuilder().hash(TABLETS, "k").build());
    Write write = Write.to(table, table.latest()).begin();
    List<Staged> staged = new ArrayList<>();
    for (int task = 0; task < TASKS; task++) {
      IntStream keys = IntStream.range(task * ROWS_PER_TASK, (task + 1) * ROWS_PER_TASK);
      staged.add(
          TestTables.stage(write, task, keys.mapToObj(k -> List.<Object>of(k, "v")).toList()));
    }
    write.commit(staged, TaskRunner.LOCAL);

    assertThat(table.latest().liveRows()).isEqualTo(TASKS * ROWS_PER_TASK);
    assertThat(
            watcher.takeCalls().stream().filter(call -> call.kind() == Faults.Kind.CREATE).count())
        .isBetween((long) TABLETS, TASKS + 2L * TABLETS);
  }
}
