package dev.nyala.spark.session;

import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Runs storage's tasks on Spark's executors, near their files, as one job for each call. */
public record SparkTaskRunner(SparkSession spark) implements TaskRunner {
  @Override
  public <R extends Serializable> List<R> run(String description, List<? extends Task<R>> tasks) {
    if (tasks.isEmpty()) {
      return List.of();
    }
    List<Tuple2<Packed<Task<R>>, Seq<String>>> placed = new ArrayList<>();
    for (Task<R> task : tasks) {
      placed.add(
          new Tuple2<>(
              new Packed<>(task), CollectionConverters.asScala(task.preferredHosts()).toSeq()));
    }
    RDD<Packed<Task<R>>> input =
        spark.sparkContext().makeRDD(CollectionConverters.asScala(placed).toSeq(), Jobs.anyClass());
    Map<Integer, Packed<R>> results = new ConcurrentSkipListMap<>();
    Jobs.run(
        spark,
        description,
        input,
        (partition, one) -> new Packed<>(one.next().value().call()),
        results::put);
    return results.values().stream().map(Packed::value).toList();
  }
}
