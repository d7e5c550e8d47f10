package dev.nyala.benchmarks;

import java.util.List;
import java.util.Locale;

/** The workloads. */
enum Suite {
  LINEITEM,
  TPCH,
  YCSB;

  List<String> steps() {
    return switch (this) {
      case LINEITEM -> LineitemWorkload.STEPS;
      case TPCH -> TpchWorkload.STEPS;
      case YCSB -> YcsbWorkload.STEPS;
    };
  }

  List<Format> engines() {
    return this == YCSB ? List.of(Format.NYALA, Format.PAIMON) : List.of(Format.values());
  }

  String heap() {
    return this == YCSB ? "1g" : "6g";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
