package dev.nyala.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Markdown table with a row per step: each engine's figure, and Nyala against the best peer. */
final class Report {
  private final List<Format> engines;
  private final Map<String, Map<Format, Measurement>> steps = new LinkedHashMap<>();

  Report(Map<Format, Results> results, boolean withGeometricMean) {
    engines = List.copyOf(results.keySet());
    results.forEach(
        (engine, result) -> result.measurements().forEach((step, m) -> add(step, engine, m)));
    if (withGeometricMean) {
      results.forEach((engine, result) -> add("geometric mean", engine, geometricMean(result)));
    }
  }

  String table() {
    List<String> header = new ArrayList<>(List.of("step"));
    engines.forEach(engine -> header.add(engine.toString()));
    header.add("against the best peer");
    List<List<String>> rows = new ArrayList<>(List.of(header));
    rows.add(Collections.nCopies(header.size(), "---"));
    steps.forEach((step, measurements) -> rows.add(row(step, measurements)));
    return aligned(rows);
  }

  private void add(String step, Format engine, Measurement measurement) {
    steps
        .computeIfAbsent(
            step + ", " + measurement.kind().unit, unused -> new EnumMap<>(Format.class))
        .put(engine, measurement);
  }

  private static Measurement geometricMean(Results results) {
    double meanLog =
        results.measurements().values().stream()
            .mapToDouble(m -> Math.log(m.value()))
            .average()
            .orElseThrow();
    return new Measurement(Measurement.Kind.READ, List.of(Math.exp(meanLog)));
  }

  private List<String> row(String step, Map<Format, Measurement> measurements) {
    List<String> cells = new ArrayList<>(List.of(step));
    engines.forEach(engine -> cells.add(figure(measurements.get(engine))));
    cells.add(ratio(measurements));
    return cells;
  }

  private static String figure(@Nullable Measurement measurement) {
    if (measurement == null) {
      return "";
    }
    String value =
        BigDecimal.valueOf(measurement.value()).round(new MathContext(3)).toPlainString();
    boolean varies =
        measurement.samples().size() > 1 && measurement.kind() != Measurement.Kind.SIZE;
    return varies ? value + " ±" + Math.round(100 * measurement.spread()) + "%" : value;
  }

  private static String ratio(Map<Format, Measurement> measurements) {
    Measurement nyala = measurements.get(Format.NYALA);
    if (nyala == null) {
      return "";
    }
    return measurements.entrySet().stream()
        .filter(entry -> entry.getKey().isPeer())
        .min(Comparator.comparingDouble(peer -> nyala.timesBetterThan(peer.getValue())))
        .map(
            best ->
                String.format(
                    Locale.ROOT, "%.2fx %s", nyala.timesBetterThan(best.getValue()), best.getKey()))
        .orElse("");
  }

  private static String aligned(List<List<String>> rows) {
    StringBuilder pattern = new StringBuilder("|");
    for (int column = 0; column < rows.get(0).size(); column++) {
      int index = column;
      int width = rows.stream().mapToInt(row -> row.get(index).length()).max().orElseThrow();
      pattern.append(" %-").append(width).append("s |");
    }
    return rows.stream()
        .map(row -> pattern.toString().formatted(row.toArray()) + "\n")
        .collect(Collectors.joining());
  }
}
