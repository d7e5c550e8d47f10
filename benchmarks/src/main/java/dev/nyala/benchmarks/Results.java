package dev.nyala.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What one engine measured and answered, by step. Passed between JVMs as JSON. */
record Results(Map<String, Measurement> measurements, Map<String, List<String>> answers) {
  private static final ObjectMapper JSON = new ObjectMapper();

  Results() {
    this(new LinkedHashMap<>(), new LinkedHashMap<>());
  }

  static Results read(Path file) throws IOException {
    return JSON.readValue(file.toFile(), Results.class);
  }

  void write(Path file) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), this);
  }
}
