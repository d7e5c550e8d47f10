package dev.nyala.benchmarks;

import dev.nyala.examples.tpch.TpchData;
import dev.nyala.examples.tpch.TpchQueries;
import java.util.List;
import java.util.stream.IntStream;

/** TPC-H's 22 queries, after an upsert of 1% into lineitem and into orders. */
final class TpchWorkload {
  static final List<String> STEPS =
      IntStream.rangeClosed(1, TpchQueries.COUNT).mapToObj(number -> "q" + number).toList();

  private TpchWorkload() {}

  static void run(Pass pass) {
    Engine engine = pass.engine();
    List<Table> tables = TpchData.KEYS.keySet().stream().sorted().map(Table::tpch).toList();
    tables.forEach(table -> engine.load(table, pass.input().rows(table)));
    for (Table table : List.of(Table.tpch("lineitem"), Table.tpch("orders"))) {
      engine.upsert(table, pass.input().changes(table, 0));
      engine.prepareToRead(table);
    }
    for (int number = 1; number <= TpchQueries.COUNT; number++) {
      pass.query("q" + number, TpchQueries.text(number));
    }
    tables.forEach(engine::drop);
  }
}
