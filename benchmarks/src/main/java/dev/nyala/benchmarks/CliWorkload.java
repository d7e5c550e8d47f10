package dev.nyala.benchmarks;

import java.lang.ProcessBuilder.Redirect;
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
    read("describe", "table", "describe", store, name);
    read("lookup", "table", "scan", store, name, "--predicates", "[\"=\", \"l_orderkey\", 7]");
    read("scan-csv", "table", "scan", store, name);
    read("scan-json", "table", "scan", store, name, "--json");
    read("check", "table", "check", store, name);
    read("verify", "backup", "verify", "--rootPath", backups.toString());
    for (int run = 0; run < pass.writes(); run++) {
      String copy = scratch.resolve("copy-" + run).toString();
      pass.change("copy", () -> nyala("copy", "table", "copy", store, name, copy));
    }
    for (int run = 0; run < pass.writes(); run++) {
      engine.upsert(TABLE, pass.input().changes(TABLE, Input.UPSERTS + run));
      pass.change("compact", () -> nyala("compact", "table", "compact", store, name));
    }
  }

  private void read(String step, String... arguments) {
    pass.read(step, () -> nyala(step, arguments));
  }

  private void nyala(String step, String... arguments) {
    if (pass.recorder().wantsAny(step)) {
      Redirect output = step.startsWith("scan") ? Redirect.DISCARD : Redirect.INHERIT;
      Checkout.run("nyala", List.of(arguments), output);
    }
  }
}
