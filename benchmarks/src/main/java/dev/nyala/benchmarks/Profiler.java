package dev.nyala.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Records a run with Java Flight Recorder, and lists the hot methods of each step. */
final class Profiler {
  private static final String SPAN = "dev.nyala.Step";
  private static final String JAVA_SAMPLE = "jdk.ExecutionSample";
  private static final String NATIVE_SAMPLE = "jdk.NativeMethodSample";
  private static final String COLLECTION = "jdk.GarbageCollection";
  private static final Duration PERIOD = Duration.ofMillis(5);

  private final Recording recording = new Recording();

  /** Marks the time that a step took in the recording. Costs nothing when there is none. */
  @Name(SPAN)
  static final class Span extends Event {
    final String step;

    Span(String step) {
      this.step = step;
    }
  }

  Profiler() {
    recording.enable(JAVA_SAMPLE).withPeriod(PERIOD);
    recording.enable(NATIVE_SAMPLE).withPeriod(PERIOD);
    recording.enable(COLLECTION);
    recording.start();
  }

  /** Saves the recording to the file, and returns its summary. */
  String finish(Path file) throws IOException {
    try (recording) {
      recording.dump(file);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    Map<String, List<RecordedEvent>> byStep = new LinkedHashMap<>();
    for (RecordedEvent span : ofType(events, SPAN).toList()) {
      List<RecordedEvent> during =
          byStep.computeIfAbsent(span.getString("step"), step -> new ArrayList<>());
      events.stream().filter(event -> isDuring(event, span)).forEach(during::add);
    }
    StringBuilder text = new StringBuilder();
    byStep.forEach((step, during) -> text.append(summary(step, during)));
    return text.toString();
  }

  private static String summary(String step, List<RecordedEvent> events) {
    List<List<String>> stacks = ofType(events, JAVA_SAMPLE).map(Profiler::methods).toList();
    List<List<String>> nativeStacks =
        ofType(events, NATIVE_SAMPLE)
            .map(Profiler::methods)
            .filter(stack -> stack.stream().anyMatch(Profiler::isNyala))
            .toList();
    long pauses =
        ofType(events, COLLECTION).mapToLong(gc -> gc.getDuration("sumOfPauses").toMillis()).sum();
    return "== %s: %d Java samples, %d ms of GC pauses%n".formatted(step, stacks.size(), pauses)
        + top("On top of the stack", 20, stacks, stack -> stack.stream().limit(1))
        + top(
            "Innermost in Nyala",
            15,
            stacks,
            stack -> stack.stream().filter(Profiler::isNyala).limit(1))
        + top(
            "Anywhere in Nyala",
            30,
            stacks,
            stack -> stack.stream().filter(Profiler::isNyala).distinct())
        + top("Native calls from Nyala", 4, nativeStacks, stack -> stack.stream().limit(1));
  }

  private static String top(
      String title,
      int limit,
      List<List<String>> stacks,
      Function<List<String>, Stream<String>> pick) {
    Map<String, Long> counts =
        stacks.stream()
            .flatMap(pick)
            .collect(Collectors.groupingBy(method -> method, Collectors.counting()));
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(limit)
        .map(entry -> "  %6d %s%n".formatted(entry.getValue(), entry.getKey()))
        .collect(Collectors.joining("", title + System.lineSeparator(), ""));
  }

  private static List<String> methods(RecordedEvent sample) {
    if (sample.getStackTrace() == null) {
      return List.of();
    }
    return sample.getStackTrace().getFrames().stream()
        .map(RecordedFrame::getMethod)
        .filter(method -> !method.isHidden())
        .map(method -> method.getType().getName() + "." + method.getName())
        .toList();
  }

  private static boolean isNyala(String method) {
    return method.startsWith("dev.nyala.") && !method.startsWith("dev.nyala.benchmarks.");
  }

  private static boolean isDuring(RecordedEvent event, RecordedEvent span) {
    Instant time = event.getStartTime();
    return time.isAfter(span.getStartTime()) && time.isBefore(span.getEndTime());
  }

  private static Stream<RecordedEvent> ofType(List<RecordedEvent> events, String type) {
    return events.stream().filter(event -> event.getEventType().getName().equals(type));
  }
}
