package dev.nyala.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.benchmarks.Measurement.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Map<Format, Results> results = new EnumMap<>(Format.class);

  @Test
  void timesAreComparedWithTheQuickestPeerAndNotWithParquet() {
    add(Format.NYALA, Kind.READ, 1.0, 2.0, 9.0);
    add(Format.PARQUET, Kind.READ, 1.0);
    add(Format.DELTA, Kind.READ, 8.0);
    add(Format.ICEBERG, Kind.READ, 5.0);
    assertThat(row()).isEqualTo("| step, s | 2.0 ±200% | 1.0 | 8.0 | 5.0 | 2.50x iceberg |");
  }

  @Test
  void aSlowWriteCountsInFull() {
    add(Format.NYALA, Kind.WRITE, 1.0, 1.0, 10.0);
    add(Format.PAIMON, Kind.WRITE, 2.0);
    assertThat(row()).endsWith("| 0.50x paimon |");
  }

  @Test
  void moreThroughputIsBetter() {
    add(Format.NYALA, Kind.THROUGHPUT, 300.0);
    add(Format.PAIMON, Kind.THROUGHPUT, 100.0);
    assertThat(row()).endsWith("| 3.00x paimon |");
  }

  private void add(Format format, Kind kind, Double... samples) {
    results.put(
        format, new Results(Map.of("step", new Measurement(kind, List.of(samples))), Map.of()));
  }

  private String row() {
    return new Report(results, false).table().lines().toList().get(2).replaceAll(" +", " ");
  }
}
