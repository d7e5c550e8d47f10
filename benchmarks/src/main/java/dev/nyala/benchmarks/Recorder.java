package dev.nyala.benchmarks;

import dev.nyala.benchmarks.Measurement.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times the steps that were asked for, and collects their answers. */
final class Recorder {
  private final Results results = new Results();
  private final List<String> steps;
  private final @Nullable Profiler profiler;

  Recorder(List<String> steps, @Nullable Profiler profiler) {
    this.steps = steps;
    this.profiler = profiler;
  }

  boolean wantsAny(String... candidates) {
    return Stream.of(candidates).anyMatch(steps::contains);
  }

  /** Runs the action, and records its time if the step is wanted. */
  void time(String step, Kind kind, Runnable action) {
    add(step, kind, seconds(step, action));
  }

  double seconds(String step, Runnable action) {
    Profiler.Span span = new Profiler.Span(step);
    span.begin();
    long start = System.nanoTime();
    action.run();
    long elapsed = System.nanoTime() - start;
    if (profiler != null && wantsAny(step)) {
      span.commit();
    }
    return elapsed / 1e9;
  }

  void add(String step, Kind kind, double sample) {
    if (wantsAny(step)) {
      results
          .measurements()
          .computeIfAbsent(step, unused -> new Measurement(kind, new ArrayList<>()))
          .samples()
          .add(sample);
    }
  }

  /** Notes values that every engine must agree on. */
  void answer(String step, Stream<?> values) {
    List<String> answers = results.answers().computeIfAbsent(step, unused -> new ArrayList<>());
    values.map(String::valueOf).forEach(answers::add);
  }

  Results results() {
    return results;
  }
}
