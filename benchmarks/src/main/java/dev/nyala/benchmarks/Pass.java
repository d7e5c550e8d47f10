package dev.nyala.benchmarks;

import dev.nyala.benchmarks.Measurement.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One pass of a Spark workload, either the warm-up or the real one, and the steps they share. */
record Pass(
    SparkSession spark,
    Engine engine,
    Input input,
    Recorder recorder,
    Options options,
    boolean isWarmUp) {
  int reads() {
    return isWarmUp ? 1 : options.reads;
  }

  int writes() {
    return isWarmUp ? 1 : options.writes;
  }

  void load(String step, String sizeStep, Table table, Dataset<Row> rows) {
    for (int run = recorder.wantsAny(step) ? writes() : 1; run > 0; run--) {
      engine.drop(table);
      long before = Directories.size(engine.warehouse);
      recorder.time(step, Kind.WRITE, () -> engine.load(table, rows));
      recorder.add(sizeStep, Kind.SIZE, (Directories.size(engine.warehouse) - before) / 1e6);
    }
  }

  /**
   * Builds every row with all its columns. Delta cannot feed the noop sink once rows are deleted.
   */
  void readAll(String step, Table table) {
    read(step, () -> spark.table(table.name()).queryExecution().toRdd().count());
  }

  /** Times a read, after a first run that compiles code and fills caches. */
  void read(String step, Runnable read) {
    if (recorder.wantsAny(step)) {
      read.run();
      repeatRead(step, read);
    }
  }

  /** Times a query. Its first run compiles code and fills caches, and only gives the answer. */
  void query(String step, String sql) {
    if (recorder.wantsAny(step)) {
      answer(step, spark.sql(sql).collectAsList());
      repeatRead(step, () -> spark.sql(sql).collectAsList());
    }
  }

  private void repeatRead(String step, Runnable read) {
    for (int run = 0; run < reads(); run++) {
      recorder.time(step, Kind.READ, read);
    }
  }

  /** Times a change to an existing table, for the engines that can make one. */
  void change(String step, Runnable write) {
    if (engine.changesRows()) {
      recorder.time(step, Kind.WRITE, write);
    } else {
      write.run();
    }
  }

  /** Answers with a digest of every value in the table. */
  void answerWithContents(String step, Table table) {
    engine.prepareToRead(table);
    answerWithContents(step, spark.table(table.name()));
  }

  void answerWithContents(String step, Dataset<Row> rows) {
    answer(step, rows.selectExpr("count(*)", "hex(bit_xor(xxhash64(*)))").collectAsList());
  }

  void answer(String step, List<Row> rows) {
    recorder.answer(
        step, rows.stream().flatMap(row -> IntStream.range(0, row.size()).mapToObj(row::get)));
  }
}
