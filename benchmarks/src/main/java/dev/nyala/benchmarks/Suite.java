package dev.nyala.benchmarks;

import java.util.List;
import java.util.Locale;

/** The workloads. */
enum Suite {
  LINEITEM,
  TPCH,
  SHAPES,
  SERIES,
  STREAMS,
  BACKUP,
  CLI,
  YCSB;

  List<String> steps() {
    return switch (this) {
      case LINEITEM -> LineitemWorkload.STEPS;
      case TPCH -> TpchWorkload.STEPS;
      case SHAPES -> ShapesWorkload.STEPS;
      case SERIES -> SeriesWorkload.STEPS;
      case STREAMS -> StreamsWorkload.STEPS;
      case BACKUP -> BackupWorkload.STEPS;
      case CLI -> CliWorkload.STEPS;
      case YCSB -> YcsbWorkload.STEPS;
    };
  }

  List<Format> engines() {
    return switch (this) {
      case LINEITEM, TPCH -> List.of(Format.values());
      case SHAPES, SERIES, STREAMS, BACKUP ->
          List.of(Format.NYALA, Format.DELTA, Format.ICEBERG, Format.PAIMON);
      case CLI -> List.of(Format.NYALA);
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
