package dev.nyala.benchmarks;

import dev.nyala.benchmarks.Measurement.Kind;
import java.nio.file.Path;
import java.util.List;

/** Runs the command line on lineitem with 5% replaced. Each time includes the start of a JVM. */
record CliWorkload(Pass pass, Path scratch) {
  static final List<String> STEPS =
      List.of("describe", "lookup", "scan-csv", "scan-json", "check", "verify", "copy", "compact");

  private static final Table TABLE = Table.tpch("lineitem");

  void run() {
    if (pass.isWarmUp()) {
      return;
    }
    Engine engine = pass.engine();
    engine.load(TABLE, pass.input().rows(TABLE));
    for (int batch = 0; batch < Input.UPSERTS; batch++) {
      engine.upsert(TABLE, pass.input().changes(TABLE, batch));
    }
    Path backups = scratch.resolve("backups");
    engine.backUp(TABLE, backups, true);

    String store = engine.warehouse.toString();
    String name = NyalaEngine.fullName(TABLE);
    // Untimed, as it may build the jar.
    Checkout.run("nyala", List.of("--help"));
    for (int run = 0; run < pass.reads(); run++) {
      time("describe", "table", "describe", store, name);
      time("lookup", "table", "scan", store, name, "--predicates", "[\"=\", \"l_orderkey\", 7]");
      time("scan-csv", "table", "scan", store, name);
      time("scan-json", "table", "scan", store, name, "--json");
      time("check", "table", "check", store, name);
      time("verify", "backup", "verify", "--rootPath", backups.toString());
      time("copy", "table", "copy", store, name, scratch.resolve("copy-" + run).toString());
    }
    time("compact", "table", "compact", store, name);
  }

  private void time(String step, String... arguments) {
    if (pass.recorder().wantsAny(step)) {
      pass.recorder().time(step, Kind.READ, () -> Checkout.run("nyala", List.of(arguments)));
    }
  }
}
