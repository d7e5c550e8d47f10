package dev.nyala.spark.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.task.Task;
import dev.nyala.spark.TestSpark;
import java.util.List;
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
}
