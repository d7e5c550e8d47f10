package dev.nyala.spark.write;

import dev.nyala.spark.session.Jobs;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Runs the query of a write in the cheapest form that its plan allows. */
record RowSource(SparkSession spark, QueryExecution query) {
  private static final long SMALL_SCAN_BYTES = 4 << 20;
  private static final int FEW_PARTITIONS = 4;

  void stage(StagerFactory factory, BiConsumer<Integer, StagedRows> results) {
    Optional<List<InternalRow>> atHand = rowsAtHand(query.optimizedPlan());
    if (atHand.isPresent()) {
      results.accept(
          0, stageRows(factory, 0, CollectionConverters.asScala(atHand.get().iterator())));
      return;
    }
    String description = "Write to " + factory.layout().table();
    SQLExecution.withNewExecutionId(
        query,
        Option.apply("nyala write"),
        () -> {
          Optional<Columnar> columnar = Columnar.beneath(query.executedPlan());
          if (columnar.isPresent()) {
            StagerFactory direct =
                new StagerFactory(
                    factory.plan(), factory.layout().relocated(columnar.get().places()));
            Jobs.run(
                spark,
                description,
                togetherIfSmall(columnar.get().plan().executeColumnar()),
                (partition, batches) -> stageBatches(direct, partition, batches),
                results);
          } else {
            Jobs.run(
                spark,
                description,
                query.toRdd(),
                (partition, rows) -> stageRows(factory, partition, rows),
                results);
          }
          return description;
        });
  }

  /** The rows of one task are encoded once. Small runs of several have to be merged. */
  private RDD<ColumnarBatch> togetherIfSmall(RDD<ColumnarBatch> scan) {
    boolean isSmall =
        scan.getNumPartitions() > 1
            && scan.getNumPartitions() <= FEW_PARTITIONS
            && query.optimizedPlan().stats().sizeInBytes().doubleValue() <= SMALL_SCAN_BYTES;
    return isSmall ? scan.coalesce(1, false, Option.apply(new InOrder()), null) : scan;
  }

  /** Later rows win, and Spark's own grouping may start with a partition that it can place. */
  private record InOrder() implements PartitionCoalescer, Serializable {
    @Override
    public PartitionGroup[] coalesce(int count, RDD<?> parent) {
      PartitionGroup all = new PartitionGroup(Option.empty());
      Arrays.stream(parent.partitions()).forEach(all.partitions()::addOne);
      return new PartitionGroup[] {all};
    }
  }

  /** The rows of VALUES, of a local collection or of a SELECT of constants, which need no job. */
  private static Optional<List<InternalRow>> rowsAtHand(LogicalPlan plan) {
    if (plan instanceof LocalRelation local) {
      return Optional.of(CollectionConverters.asJava(local.data()));
    }
    if (plan instanceof Project project && project.child() instanceof OneRowRelation) {
      List<NamedExpression> fields = CollectionConverters.asJava(project.projectList());
      if (fields.stream()
          .allMatch(field -> field instanceof Alias alias && alias.child() instanceof Literal)) {
        return Optional.of(
            List.of(
                new GenericInternalRow(
                    fields.stream()
                        .map(field -> ((Literal) ((Alias) field).child()).value())
                        .toArray())));
      }
    }
    return Optional.empty();
  }

  private static StagedRows stageRows(
      StagerFactory factory, int partition, scala.collection.Iterator<InternalRow> rows) {
    try (RowStager stager = factory.createWriter(partition, 0)) {
      while (rows.hasNext()) {
        stager.write(rows.next());
      }
      return stager.commit();
    }
  }

  private static StagedRows stageBatches(
      StagerFactory factory, int partition, scala.collection.Iterator<ColumnarBatch> batches) {
    try (RowStager stager = factory.createWriter(partition, 0)) {
      while (batches.hasNext()) {
        stager.write(batches.next());
      }
      return stager.commit();
    }
  }

  /**
   * A scan whose batches Spark would only turn into rows.
   *
   * @param places where the batches hold each field of those rows
   */
  private record Columnar(SparkPlan plan, int[] places) {
    static Optional<Columnar> beneath(SparkPlan plan) {
      if (plan instanceof WholeStageCodegenExec stage) {
        return beneath(stage.child());
      } else if (plan instanceof ColumnarToRowExec toRows) {
        return Optional.of(
            new Columnar(toRows.child(), IntStream.range(0, plan.output().size()).toArray()));
      } else if (plan instanceof ProjectExec project) {
        List<ExprId> inputs =
            CollectionConverters.asJava(project.child().output()).stream()
                .map(Attribute::exprId)
                .toList();
        int[] picked =
            CollectionConverters.asJava(project.projectList()).stream()
                .map(field -> field instanceof Alias alias ? alias.child() : field)
                .mapToInt(
                    value ->
                        value instanceof Attribute attribute
                            ? inputs.indexOf(attribute.exprId())
                            : -1)
                .toArray();
        return beneath(project.child())
            .filter(scan -> Arrays.stream(picked).allMatch(place -> place >= 0))
            .map(
                scan ->
                    new Columnar(
                        scan.plan(),
                        Arrays.stream(picked).map(place -> scan.places()[place]).toArray()));
      }
      return Optional.empty();
    }
  }
}
