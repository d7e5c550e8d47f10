package dev.nyala.spark.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.task.Task;
import dev.nyala.spark.TestSpark;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Test;

class SparkTaskRunnerTest {
  private final SparkTaskRunner runner = new SparkTaskRunner(TestSpark.session());

  private record Describe(int number) implements Task<String> {
    @Override
    public String call() {
      if (number < 0) {
        throw new InvalidInputException("Give a positive number.");
      }
      return number + " in " + TaskContext.get().getLocalProperty("spark.job.description");
    }
  }

  @Test
  void resultsComeInOrderFromANamedJob() {
    assertThat(runner.run("Counting", List.of(new Describe(1), new Describe(2), new Describe(3))))
        .containsExactly("1 in Counting", "2 in Counting", "3 in Counting");
    assertThat(runner.spark().sparkContext().getLocalProperty("spark.job.description")).isNull();
  }

  @Test
  void aTasksFailureReachesTheCallerUnwrapped() {
    assertThatThrownBy(() -> runner.run("Failing", List.of(new Describe(1), new Describe(-1))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessage("Give a positive number.");
  }

  private record Ran(int number, int partition) implements Serializable {}

  private record Sized(int number, long bytes) implements Task<Ran> {
    @Override
    public Ran call() {
      new Describe(number).call();
      return new Ran(number, TaskContext.getPartitionId());
    }
  }

  @Test
  void smallTasksAreBundledAndResultsKeepTheirOrder() {
    List<Sized> tasks =
        IntStream.range(0, 44).mapToObj(n -> new Sized(n, n % 11 == 5 ? 1L << 30 : 1000)).toList();

    List<Ran> results = runner.run("Test", tasks);

    assertThat(results).map(Ran::number).isEqualTo(IntStream.range(0, 44).boxed().toList());
    Map<Integer, Long> sizes =
        results.stream().collect(Collectors.groupingBy(Ran::partition, Collectors.counting()));
    assertThat(sizes.values()).containsExactlyInAnyOrder(1L, 1L, 1L, 1L, 10L, 10L, 10L, 10L);
  }

  @Test
  void aFailureInTheMiddleOfABundleReachesTheCallerUnwrapped() {
    List<Sized> tasks = IntStream.of(1, -1, 2, 3, 4, 5).mapToObj(n -> new Sized(n, 0)).toList();

    assertThatThrownBy(() -> runner.run("Failing", tasks))
        .isInstanceOf(InvalidInputException.class);
  }
}
