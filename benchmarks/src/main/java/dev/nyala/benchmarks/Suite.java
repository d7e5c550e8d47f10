package dev.nyala.benchmarks;

import java.util.List;
import java.util.Locale;

/** The workloads. */
enum Suite {
  LINEITEM,
  TPCH,
  SHAPES,
  BACKUP,
  YCSB;

  List<String> steps() {
    return switch (this) {
      case LINEITEM -> LineitemWorkload.STEPS;
      case TPCH -> TpchWorkload.STEPS;
      case SHAPES -> ShapesWorkload.STEPS;
      case BACKUP -> BackupWorkload.STEPS;
      case YCSB -> YcsbWorkload.STEPS;
    };
  }

  List<Format> engines() {
    return switch (this) {
      case LINEITEM, TPCH -> List.of(Format.values());
      case SHAPES, BACKUP -> List.of(Format.NYALA, Format.DELTA, Format.ICEBERG, Format.PAIMON);
      case YCSB -> List.of(Format.NYALA, Format.PAIMON);
    };
  }

  String heap() {
    return this == YCSB ? "1g" : "6g";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
