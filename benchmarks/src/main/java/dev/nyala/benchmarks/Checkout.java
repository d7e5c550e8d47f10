package dev.nyala.benchmarks;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Locates built jars and scripts. */
final class Checkout {
  private Checkout() {}

  static Path path(String relative) {
    return Path.of(System.getProperty("nyala.checkout", "..")).resolve(relative).toAbsolutePath();
  }

  /** Runs one of submit-scripts to its end. Its errors go to the log. */
  static void run(String script, List<String> arguments, Redirect output) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, path("submit-scripts/" + script).toString());
    ProcessBuilder process =
        new ProcessBuilder(command).redirectOutput(output).redirectError(Redirect.INHERIT);
    try {
      if (process.start().waitFor() != 0) {
        throw new IllegalStateException("Failed: " + command);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
