package dev.nyala.spark.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.task.Task;
import dev.nyala.spark.ConnectorTest;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Test;

class SparkTaskRunnerTest extends ConnectorTest {
  private record Ran(int number, int partition) implements Serializable {}

  private record Sized(int number, long bytes) implements Task<Ran> {
    @Override
    public Ran call() {
      return new Ran(number, TaskContext.getPartitionId());
    }
  }

  @Test
  void smallTasksAreBundledAndResultsKeepTheirOrder() {
    List<Sized> tasks =
        IntStream.range(0, 44).mapToObj(n -> new Sized(n, n % 11 == 5 ? 1L << 30 : 1000)).toList();

    List<Ran> results = new SparkTaskRunner(spark).run("Test", tasks);

    assertThat(results).map(Ran::number).isEqualTo(IntStream.range(0, 44).boxed().toList());
    Map<Integer, Long> sizes =
        results.stream().collect(Collectors.groupingBy(Ran::partition, Collectors.counting()));
    assertThat(sizes.values()).containsExactlyInAnyOrder(1L, 1L, 1L, 1L, 10L, 10L, 10L, 10L);
  }
}
