package dev.nyala.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Checks that the engines agree. */
final class Answers {
  /** Sums of doubles depend on the order of their terms. */
  private static final double TOLERANCE = 1e-9;

  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  private Answers() {}

  /** A line for each step at which an engine differs from the first. */
  static List<String> differences(Map<Format, Results> results) {
    List<String> differences = new ArrayList<>();
    List<Map.Entry<Format, Results>> engines = List.copyOf(results.entrySet());
    for (int other = 1; other < engines.size(); other++) {
      Map<String, List<String>> expected = engines.get(0).getValue().answers();
      Map<String, List<String>> actual = engines.get(other).getValue().answers();
      String names = engines.get(0).getKey() + " and " + engines.get(other).getKey();
      Set<String> steps = new LinkedHashSet<>(expected.keySet());
      steps.addAll(actual.keySet());
      for (String step : steps) {
        difference(expected.getOrDefault(step, List.of()), actual.getOrDefault(step, List.of()))
            .ifPresent(what -> differences.add("%s DIFFER at %s: %s".formatted(names, step, what)));
      }
    }
    return differences;
  }

  private static Optional<String> difference(List<String> left, List<String> right) {
    if (left.size() != right.size()) {
      return Optional.of("%d values against %d".formatted(left.size(), right.size()));
    }
    return IntStream.range(0, left.size())
        .filter(index -> !agree(left.get(index), right.get(index)))
        .mapToObj(index -> left.get(index) + " against " + right.get(index))
        .findFirst();
  }

  private static boolean agree(String left, String right) {
    if (!FRACTION.matcher(left).matches() || !FRACTION.matcher(right).matches()) {
      return left.equals(right);
    }
    double expected = Double.parseDouble(left);
    return Math.abs(expected - Double.parseDouble(right)) <= TOLERANCE * Math.abs(expected);
  }
}
