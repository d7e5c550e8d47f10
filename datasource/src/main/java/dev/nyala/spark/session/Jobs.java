package dev.nyala.spark.session;

import dev.nyala.error.NyalaException;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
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

  /**
   * Carries a value in Java's serialised form, whichever serialiser the job has: Kryo does not
   * honour the way in which storage's tasks and results write themselves.
   */
  public static final class Packed<T extends Serializable> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    public Packed(T value) {
      this.bytes = SerializationUtils.serialize(value);
    }

    public T value() {
      return Utils.deserialize(bytes, widestLoader());
    }

    /** Where the connector is installed with Spark, only the job's loader has the job's tasks. */
    private static ClassLoader widestLoader() {
      ClassLoader own = Objects.requireNonNull(Packed.class.getClassLoader());
      ClassLoader job = Thread.currentThread().getContextClassLoader();
      try {
        return job != null && Class.forName(Packed.class.getName(), false, job) == Packed.class
            ? job
            : own;
      } catch (ClassNotFoundException e) {
        return own;
      }
    }
  }
}
