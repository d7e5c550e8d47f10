package dev.nyala.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswersTest {
  @Test
  void sumsOfDoublesMayDifferInTheirLastDigits() {
    assertThat(differences(List.of("A", "5.65E10"), List.of("A", "5.650000000001E10"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"100.5, 100.6", "6001215000000, 6001215000001", "A, B", "0.0, 1.0E-12", "null, 0.0"})
  void anyOtherDifferenceIsReported(String nyala, String delta) {
    assertThat(differences(List.of(nyala), List.of(delta)))
        .containsExactly("nyala and delta DIFFER at q1: " + nyala + " against " + delta);
  }

  @Test
  void aMissingRowIsReported() {
    assertThat(differences(List.of("A"), List.of()))
        .containsExactly("nyala and delta DIFFER at q1: 1 values against 0");
  }

  private static List<String> differences(List<String> nyala, List<String> delta) {
    Map<Format, Results> results = new EnumMap<>(Format.class);
    results.put(Format.NYALA, new Results(Map.of(), Map.of("q1", nyala)));
    results.put(Format.DELTA, new Results(Map.of(), Map.of("q1", delta)));
    return Answers.differences(results);
  }
}
