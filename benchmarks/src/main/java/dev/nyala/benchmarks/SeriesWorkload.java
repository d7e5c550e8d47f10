package dev.nyala.benchmarks;

import static org.apache.spark.sql.functions.expr;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Readings that arrive in time order, in a partition for each day: many small tablets. */
record SeriesWorkload(Pass pass) {
  static final List<String> STEPS =
      List.of(
          "load",
          "size",
          "append-day",
          "upsert",
          "one-day",
          "one-host",
          "by-host",
          "by-hour",
          "join",
          "read-all",
          "update",
          "delete-days");

  private static final Table TABLE = new Table("series", List.of("host", "day", "ts"), 4, "day");
  private static final int DAYS = 180;
  private static final int HOSTS = 1000;
  private static final int ROWS_PER_DAY_AT_SCALE_1 = 33_000;

  void run() {
    Engine engine = pass.engine();
    pass.load("load", "size", TABLE, days("series", 0, DAYS, 1, 0));
    for (int run = 0; run < pass.writes(); run++) {
      Dataset<Row> day = days("series-day-" + run, DAYS + run, DAYS + run + 1, 1, 0);
      pass.change("append-day", () -> engine.append(TABLE, day));
      Dataset<Row> late = days("series-late-" + run, 0, DAYS, 101 + 2 * run, 1 + run);
      pass.change("upsert", () -> engine.upsert(TABLE, late));
    }
    engine.prepareToRead(TABLE);
    query();
    for (int run = 0; run < pass.writes(); run++) {
      String host = "host = 'host-%d'".formatted(run);
      pass.change("update", () -> engine.update(TABLE, "errors", "errors + 1", host));
      String old = "day < date_add(DATE '2026-01-01', %d)".formatted(10 * (run + 1));
      pass.change("delete-days", () -> engine.delete(TABLE, old));
    }
    pass.answerWithContents("contents", TABLE);
    engine.drop(TABLE);
  }

  private void query() {
    pass.spark()
        .range(HOSTS)
        .select(expr("concat('host-', id) AS host"), expr("id % 7 AS rack"))
        .createOrReplaceTempView("hosts");
    pass.query(
        "one-day",
        "SELECT status, avg(load) FROM series WHERE day = DATE '2026-03-01' GROUP BY 1 ORDER BY 1");
    pass.query("one-host", "SELECT ts, load FROM series WHERE host = 'host-17' ORDER BY ts");
    pass.query("by-host", "SELECT host, max(load), sum(errors) FROM series GROUP BY 1 ORDER BY 1");
    pass.query("by-hour", "SELECT hour(ts), avg(load) FROM series GROUP BY 1 ORDER BY 1");
    pass.query(
        "join",
        "SELECT rack, sum(errors) FROM series JOIN hosts USING (host) GROUP BY 1 ORDER BY 1");
    pass.readAll("read-all", TABLE);
  }

  /** Every so many of the readings of some days, with values that depend on the revision. */
  private Dataset<Row> days(String name, int from, int to, int step, int revision) {
    long perDay = Math.round(ROWS_PER_DAY_AT_SCALE_1 * pass.input().scale());
    String random = "xxhash64(id, %d)".formatted(revision);
    return pass.input()
        .cached(
            name,
            () ->
                pass.spark()
                    .range(from * perDay, to * perDay, step, step == 1 && to - from > 1 ? 8 : 1)
                    .selectExpr(
                        "concat('host-', id %% %d) AS host".formatted(HOSTS),
                        "date_add(DATE '2026-01-01', int(id DIV %d)) AS day".formatted(perDay),
                        "timestamp_seconds(1767225600 + id * 86400 DIV %d) AS ts".formatted(perDay),
                        "pmod(%s, 10000) / 100 AS load".formatted(random),
                        "int(pmod(%s >> 16, 5)) AS errors".formatted(random),
                        "pmod(%s >> 20, 100000000) AS bytes".formatted(random),
                        "elt(1 + int(pmod(%s >> 50, 3)), 'ok', 'slow', 'down') AS status"
                            .formatted(random)));
  }
}
