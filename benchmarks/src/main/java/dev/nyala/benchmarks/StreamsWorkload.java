package dev.nyala.benchmarks;

import dev.nyala.benchmarks.Measurement.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Streams into and out of lineitem. Each time is of a whole query, from its start to its end. */
record StreamsWorkload(Pass pass, Path scratch) {
  static final List<String> STEPS =
      List.of("snapshot", "small-batches", "large-batches", "changes");

  private static final Table TABLE = Table.tpch("lineitem");
  private static final int SMALL_BATCHES = 10;
  private static final int ROWS_PER_SMALL_BATCH = 100;

  void run() {
    Engine engine = pass.engine();
    Dataset<Row> rows = pass.input().rows(TABLE);
    engine.load(TABLE, rows);
    long count = rows.count();
    pass.read(
        "snapshot",
        () ->
            read(
                pass.spark().readStream().table(TABLE.name()),
                "snapshot-" + UUID.randomUUID(),
                count));
    upsert("small-batches", smallBatches());
    upsert(
        "large-batches",
        IntStream.range(0, pass.isWarmUp() ? 1 : Input.UPSERTS)
            .mapToObj(batch -> pass.input().changes(TABLE, batch)));
    // Iceberg's catalog does not see what a stream's copy of the session wrote.
    pass.spark().catalog().refreshTable(TABLE.name());
    pass.answerWithContents("contents", TABLE);
    if (pass.recorder().wantsAny("changes")) {
      engine.changeStream(TABLE).ifPresent(this::follow);
    }
    engine.drop(TABLE);
    Directories.delete(scratch);
  }

  private Stream<Dataset<Row>> smallBatches() {
    List<Row> rows = pass.input().samples(SMALL_BATCHES * ROWS_PER_SMALL_BATCH);
    return IntStream.range(0, SMALL_BATCHES)
        .mapToObj(
            n ->
                rows.subList(
                    n * rows.size() / SMALL_BATCHES, (n + 1) * rows.size() / SMALL_BATCHES))
        .map(batch -> pass.spark().createDataFrame(batch, rows.get(0).schema()));
  }

  /** Each batch is one file of a directory that the stream reads. */
  private void upsert(String step, Stream<Dataset<Row>> batches) {
    if (!pass.recorder().wantsAny(step)) {
      return;
    }
    String directory = scratch.resolve(step + "-input").toString();
    batches.forEach(batch -> batch.coalesce(1).write().mode("append").parquet(directory));
    Dataset<Row> stream =
        pass.spark()
            .readStream()
            .schema(pass.input().rows(TABLE).schema())
            .option("maxFilesPerTrigger", 1)
            .parquet(directory);
    pass.change(step, () -> drain(pass.engine().upsertStream(TABLE, stream), step));
  }

  /** Reads the table's rows untimed, and then goes on from the checkpoint after each upsert. */
  private void follow(Dataset<Row> changes) {
    count(changes, "changes");
    for (int run = 0; run <= Math.min(pass.reads(), Input.UPSERTS - 1); run++) {
      Dataset<Row> batch = pass.input().changes(TABLE, Input.UPSERTS + run);
      long count = batch.count();
      pass.engine().upsert(TABLE, batch);
      double seconds = pass.recorder().seconds("changes", () -> read(changes, "changes", count));
      if (run > 0) {
        pass.recorder().add("changes", Kind.READ, seconds);
      }
    }
  }

  private void read(Dataset<Row> stream, String checkpoint, long expected) {
    long found = count(stream, checkpoint);
    if (found != expected) {
      throw new IllegalStateException("Read %d rows of %d".formatted(found, expected));
    }
  }

  /** Builds every row with all its columns. */
  private long count(Dataset<Row> stream, String checkpoint) {
    AtomicLong count = new AtomicLong();
    VoidFunction2<Dataset<Row>, Long> sink =
        (rows, batch) -> count.addAndGet(rows.queryExecution().toRdd().count());
    drain(stream.writeStream().foreachBatch(sink), checkpoint);
    return count.get();
  }

  private void drain(DataStreamWriter<Row> query, String checkpoint) {
    try {
      query
          .option("checkpointLocation", scratch.resolve(checkpoint).toString())
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
  }
}
