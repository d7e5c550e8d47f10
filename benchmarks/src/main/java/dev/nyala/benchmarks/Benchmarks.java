package dev.nyala.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.launcher.JavaModuleOptions;

/** Runs a suite on each engine in turn, each in its own JVM, and reports. */
public final class Benchmarks {
  private Benchmarks() {}

  /** Exits with 1 if an engine fails, or the engines' answers differ. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Options options = Options.parse(arguments);
    Files.createDirectories(options.output);
    Map<Format, Results> results = new EnumMap<>(Format.class);
    for (Format format : options.engines()) {
      runWorker(format, options, arguments).ifPresent(measured -> results.put(format, measured));
    }
    List<String> differences = Answers.differences(results);
    System.out.printf("%n%s at scale %s%n%n", options.suite, options.scale);
    System.out.println(new Report(results, options.suite == Suite.TPCH).table());
    differences.forEach(System.out::println);
    if (differences.isEmpty() && results.size() > 1) {
      System.out.printf("All %d engines gave the same answers.%n", results.size());
    }
    System.out.println("Samples, logs and profiles are in " + options.output);
    System.exit(differences.isEmpty() && results.size() == options.engines().size() ? 0 : 1);
  }

  private static Optional<Results> runWorker(Format format, Options options, String[] arguments)
      throws IOException, InterruptedException {
    Path log = Worker.file(options, format, "log");
    System.out.printf("Running %s ...", format);
    long start = System.nanoTime();
    Process worker =
        new ProcessBuilder(command(format, options, arguments))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::destroy));
    if (worker.waitFor() != 0) {
      System.out.println(" failed: see " + log);
      return Optional.empty();
    }
    System.out.printf(" %.0f s%n", (System.nanoTime() - start) / 1e9);
    return Optional.of(Results.read(Worker.file(options, format, "json")));
  }

  private static List<String> command(Format format, Options options, String[] arguments) {
    List<String> classPath = new ArrayList<>(List.of(System.getProperty("java.class.path")));
    format.jars().forEach(jar -> classPath.add(jar.toString()));
    Path logging = Checkout.path("submit-scripts/local-spark/conf/log4j2.properties");

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(List.of("-Xms" + options.suite.heap(), "-Xmx" + options.suite.heap()));
    // Otherwise the early steps pay for faulting the heap in.
    command.add("-XX:+AlwaysPreTouch");
    command.addAll(format.jvmOptions());
    if (options.profile) {
      command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
    }
    command.add("-Dlog4j2.configurationFile=" + logging.toUri());
    command.add("-Dnyala.checkout=" + Checkout.path(""));
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(List.of(Worker.class.getName(), format.name()));
    command.addAll(List.of(arguments));
    return command;
  }
}
