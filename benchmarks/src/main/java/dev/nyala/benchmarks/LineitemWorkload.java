package dev.nyala.benchmarks;

import dev.nyala.benchmarks.Measurement.Kind;
import dev.nyala.examples.tpch.TpchQueries;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The life of one table: load, query, upsert, query again, then small and SQL changes. */
final class LineitemWorkload {
  static final List<String> STEPS =
      List.of(
          "load",
          "size",
          "q1",
          "q6",
          "upsert",
          "q1-upserted",
          "q6-upserted",
          "read-all",
          "lookup",
          "upsert-row",
          "merge",
          "update",
          "delete");

  private static final Table TABLE = Table.tpch("lineitem");
  private static final int LOOKUPS_PER_READ = 7;

  private final Pass pass;
  private final Engine engine;
  private final Input input;
  private final Recorder recorder;

  LineitemWorkload(Pass pass) {
    this.pass = pass;
    this.engine = pass.engine();
    this.input = pass.input();
    this.recorder = pass.recorder();
  }

  void run() {
    pass.load("load", "size", TABLE, input.rows(TABLE));
    pass.query("q1", TpchQueries.text(1));
    pass.query("q6", TpchQueries.text(6));
    if (recorder.wantsAny("upsert", "q1-upserted", "q6-upserted", "read-all", "lookup")) {
      upsertBatches();
      pass.query("q1-upserted", TpchQueries.text(1));
      pass.query("q6-upserted", TpchQueries.text(6));
      pass.readAll("read-all", TABLE);
      lookUp();
    }
    upsertRows();
    changeWithSql();
    pass.answerWithContents("contents", TABLE);
    engine.drop(TABLE);
  }

  private void upsertBatches() {
    for (int batch = 0; batch < Input.UPSERTS; batch++) {
      Dataset<Row> changes = input.changes(TABLE, batch);
      pass.change("upsert", () -> engine.upsert(TABLE, changes));
    }
    engine.prepareToRead(TABLE);
  }

  private void lookUp() {
    if (!recorder.wantsAny("lookup")) {
      return;
    }
    for (Row row : input.samples(LOOKUPS_PER_READ * pass.reads())) {
      String sql =
          "SELECT * FROM lineitem WHERE l_orderkey = %d AND l_linenumber = %d"
              .formatted(row.<Long>getAs("l_orderkey"), row.<Integer>getAs("l_linenumber"));
      recorder.time(
          "lookup", Kind.READ, () -> pass.answer("lookup", pass.spark().sql(sql).collectAsList()));
    }
  }

  private void upsertRows() {
    if (!recorder.wantsAny("upsert-row")) {
      return;
    }
    for (Row row : input.samples(pass.writes() + pass.reads())) {
      Dataset<Row> change = pass.spark().createDataFrame(List.of(row), row.schema());
      pass.change("upsert-row", () -> engine.upsert(TABLE, change));
    }
  }

  private void changeWithSql() {
    for (int run = 0; run < pass.writes(); run++) {
      String updated = input.onePercent(2 * run);
      String deleted = input.onePercent(2 * run + 1);
      if (recorder.wantsAny("merge")) {
        Dataset<Row> changes = input.changes(TABLE, Input.UPSERTS + run);
        pass.change("merge", () -> engine.merge(TABLE, changes));
      }
      if (recorder.wantsAny("update")) {
        pass.change("update", () -> engine.update(TABLE, "l_quantity", "l_quantity + 1", updated));
      }
      if (recorder.wantsAny("delete")) {
        pass.change("delete", () -> engine.delete(TABLE, deleted));
      }
    }
  }
}
