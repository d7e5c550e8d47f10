package dev.nyala.benchmarks;

import static org.apache.spark.sql.functions.expr;

import dev.nyala.benchmarks.Measurement.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Loads, changes and reads a table of each {@link Shape}. */
record ShapesWorkload(Pass pass, Shape shape) {
  private static final List<String> ACTIONS =
      List.of("load", "size", "upsert", "partial", "commits", "read-all", "lookup");

  static final List<String> STEPS =
      Stream.of(Shape.values())
          .flatMap(shape -> ACTIONS.stream().map(action -> shape + "-" + action))
          .toList();

  private static final int COMMITS = 10;
  private static final int ROWS_PER_COMMIT = 100;

  static void run(Pass pass) {
    for (Shape shape : Shape.values()) {
      ShapesWorkload workload = new ShapesWorkload(pass, shape);
      if (pass.recorder().wantsAny(ACTIONS.stream().map(workload::step).toArray(String[]::new))) {
        workload.run();
      }
    }
  }

  private String step(String action) {
    return shape + "-" + action;
  }

  private void run() {
    Table table = shape.table();
    Engine engine = pass.engine();
    pass.load(step("load"), step("size"), table, pass.input().rows(shape));
    for (int run = 0; run < pass.writes(); run++) {
      Dataset<Row> whole = pass.input().changes(shape, 2 * run);
      pass.change(step("upsert"), () -> engine.upsert(table, whole));
      Dataset<Row> part = pass.input().changes(shape, 2 * run + 1).select("k", "v");
      pass.change(step("partial"), () -> engine.upsertColumn(table, part, "v"));
    }
    Dataset<Row> spare = pass.input().changes(shape, 2 * Input.UPSERTS);
    List<Row> samples =
        spare.orderBy(expr("xxhash64(k)")).limit(COMMITS * ROWS_PER_COMMIT).collectAsList();
    int commits = pass.isWarmUp() ? 2 : COMMITS;
    for (int commit = 0; commit < commits; commit++) {
      List<Row> rows =
          samples.subList(
              commit * samples.size() / commits, (commit + 1) * samples.size() / commits);
      Dataset<Row> change = pass.spark().createDataFrame(rows, spare.schema());
      pass.change(step("commits"), () -> engine.upsert(table, change));
    }
    engine.prepareToRead(table);
    pass.readAll(step("read-all"), table);
    samples.stream().limit(3L * pass.reads()).forEach(row -> lookUp(row.getAs("k")));
    // Maps cannot be hashed.
    pass.answerWithContents(
        step("contents"), pass.spark().table(table.name()).selectExpr("to_json(struct(*))"));
    engine.drop(table);
  }

  private void lookUp(Object key) {
    String sql = "SELECT * FROM %s WHERE k = ?".formatted(shape.table().name());
    pass.recorder()
        .time(
            step("lookup"),
            Kind.READ,
            () -> pass.spark().sql(sql, new Object[] {key}).collectAsList());
  }
}
