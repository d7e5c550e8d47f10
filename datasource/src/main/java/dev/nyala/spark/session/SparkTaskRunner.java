package dev.nyala.spark.session;

import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Runs storage's tasks on Spark's executors, near their files, as one job for each call. */
public record SparkTaskRunner(SparkSession spark) implements TaskRunner {
  /** Scheduling a smaller task would be a large part of its time, so several go as one. */
  private static final long SMALL_BYTES = 4 << 20;

  /** Bounds the wait for a bundle on a slow store, and what a retry repeats. */
  private static final int MAX_BUNDLE = 16;

  @Override
  public <R extends Serializable> List<R> run(String description, List<? extends Task<R>> tasks) {
    if (tasks.isEmpty()) {
      return List.of();
    }
    List<List<Integer>> bundles = bundles(tasks);
    List<Tuple2<Packed<ArrayList<Task<R>>>, Seq<String>>> placed = new ArrayList<>();
    for (List<Integer> bundle : bundles) {
      ArrayList<Task<R>> members = new ArrayList<>();
      bundle.forEach(number -> members.add(tasks.get(number)));
      placed.add(
          new Tuple2<>(
              new Packed<>(members),
              CollectionConverters.asScala(members.get(0).preferredHosts()).toSeq()));
    }
    RDD<Packed<ArrayList<Task<R>>>> input =
        spark.sparkContext().makeRDD(CollectionConverters.asScala(placed).toSeq(), Jobs.anyClass());
    Map<Integer, Packed<ArrayList<R>>> packed = new ConcurrentHashMap<>();
    Jobs.run(spark, description, input, (partition, one) -> call(one.next().value()), packed::put);
    Map<Integer, R> results = new TreeMap<>();
    packed.forEach(
        (partition, each) -> {
          Iterator<R> values = each.value().iterator();
          bundles.get(partition).forEach(number -> results.put(number, values.next()));
        });
    return List.copyOf(results.values());
  }

  private static <R extends Serializable> Packed<ArrayList<R>> call(List<Task<R>> bundle) {
    ArrayList<R> results = new ArrayList<>();
    bundle.forEach(task -> results.add(task.call()));
    return new Packed<>(results);
  }

  /**
   * The tasks' numbers: each large one alone, then the small ones in rounds that fill the cores.
   */
  private List<List<Integer>> bundles(List<? extends Task<?>> tasks) {
    List<List<Integer>> bundles = new ArrayList<>();
    List<Integer> small = new ArrayList<>();
    for (int number = 0; number < tasks.size(); number++) {
      if (tasks.get(number).bytes() < SMALL_BYTES) {
        small.add(number);
      } else {
        bundles.add(List.of(number));
      }
    }
    // A bundle runs where its first task would.
    small.sort(Comparator.comparing(number -> tasks.get(number).preferredHosts().toString()));
    long cores = spark.sparkContext().defaultParallelism();
    long count = Math.min(small.size(), cores * ((small.size() - 1) / (cores * MAX_BUNDLE) + 1));
    for (long i = 0; i < count; i++) {
      bundles.add(
          small.subList((int) (i * small.size() / count), (int) ((i + 1) * small.size() / count)));
    }
    return bundles;
  }
}
