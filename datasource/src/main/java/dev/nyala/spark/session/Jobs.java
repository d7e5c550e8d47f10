package dev.nyala.spark.session;

import dev.nyala.error.NyalaException;
import java.io.Serializable;
import java.util.function.BiConsumer;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;
import scala.runtime.BoxedUnit;

/** Runs Spark jobs that have a name, and whose failures read as storage's own. */
public final class Jobs {
  private static final String DESCRIPTION = "spark.job.description";

  private Jobs() {}

  /** What a task does with one partition. */
  public interface Work<T, R> extends Serializable {
    R run(int partition, scala.collection.Iterator<T> items);
  }

  /**
   * Hands over each partition's result as it arrives, so a caller knows of them even if the job
   * fails.
   */
  public static <T, R> void run(
      SparkSession spark,
      String description,
      RDD<T> input,
      Work<T, R> work,
      BiConsumer<Integer, R> results) {
    SparkContext context = spark.sparkContext();
    String outer = context.getLocalProperty(DESCRIPTION);
    context.setJobDescription(description);
    try {
      context.runJob(
          input,
          new InTask<>(work),
          (Object partition, R result) -> {
            results.accept((Integer) partition, result);
            return BoxedUnit.UNIT;
          },
          anyClass());
    } catch (Exception failure) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof NyalaException ours) {
          throw ours;
        }
      }
      throw failure;
    } finally {
      context.setLocalProperty(DESCRIPTION, outer);
    }
  }

  static <T> ClassTag<T> anyClass() {
    return ClassTag.apply(Object.class);
  }

  private static final class InTask<T, R>
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<T>, R>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Work<T, R> work;

    InTask(Work<T, R> work) {
      this.work = work;
    }

    @Override
    public R apply(TaskContext task, scala.collection.Iterator<T> items) {
      return work.run(task.partitionId(), items);
    }
  }
}
