package dev.nyala.benchmarks;

import dev.nyala.examples.tpch.Money;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line, which the launcher hands on unchanged to each engine's JVM. */
@Command(
    name = "benchmarks/run.sh",
    description = "Runs one workload on each engine, compares their answers and prints ratios.",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false)
final class Options {
  @Parameters(arity = "0..1", description = "One of: ${COMPLETION-CANDIDATES}.")
  Suite suite = Suite.LINEITEM;

  @Option(
      names = "--engines",
      split = ",",
      description = "Any of: ${COMPLETION-CANDIDATES}. All that the suite has, if none is named.")
  List<Format> engines = new ArrayList<>();

  @Option(
      names = "--steps",
      split = ",",
      description = "The steps to time, or their beginnings such as uuid-. All, if none is named.")
  List<String> steps = new ArrayList<>();

  @Option(names = "--scale", description = "1 is 6 million line items, or 5 million YCSB rows.")
  double scale = 1;

  @Option(names = "--warm-up", description = "The scale of an untimed first pass; 0 for none.")
  double warmUp = 0.05;

  @Option(names = "--reads", description = "Timed runs of each query.")
  int reads = 3;

  @Option(names = "--writes", description = "Timed runs of each large write, from 1 to 5.")
  int writes = 2;

  @Option(names = "--money", description = "The type of prices: ${COMPLETION-CANDIDATES}.")
  Money money = Money.DOUBLE;

  @Option(names = "--shuffled", description = "Load rows in random order, not in key order.")
  boolean shuffled;

  @Option(names = "--property", description = "A table property, for trying other settings.")
  Map<String, String> properties = new LinkedHashMap<>();

  @Option(names = "--conf", description = "A Spark setting, likewise.")
  Map<String, String> conf = new LinkedHashMap<>();

  @Option(names = "--profile", description = "Record each step with JFR, and list its hot methods.")
  boolean profile;

  @Option(names = "--data", description = "Where generated input is kept between runs.")
  Path data = Checkout.path("benchmarks/target/data");

  @Option(names = "--output", description = "Where results, logs and scratch tables go.")
  Path output = Checkout.path("benchmarks/target/results");

  /** Exits with a message if the arguments are wrong, or ask for help. */
  static Options parse(String... arguments) {
    Options options = new Options();
    CommandLine parser = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    try {
      if (CommandLine.printHelpIfRequested(parser.parseArgs(arguments))) {
        System.exit(0);
      }
      options.check();
    } catch (CommandLine.ParameterException | IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\nSee --help.");
      System.exit(2);
    }
    return options;
  }

  List<Format> engines() {
    return engines.isEmpty() ? suite.engines() : engines;
  }

  List<String> steps() {
    return steps.isEmpty() ? suite.steps() : steps.stream().flatMap(this::named).toList();
  }

  /** A name that ends with a dash stands for all steps that begin so. */
  private Stream<String> named(String name) {
    List<String> begun =
        suite.steps().stream().filter(step -> name.endsWith("-") && step.startsWith(name)).toList();
    return begun.isEmpty() ? Stream.of(name) : begun.stream();
  }

  private void check() {
    checkAmong("step", steps(), suite.steps());
    checkAmong("engine", engines(), suite.engines());
    if (scale < 0.01 || (warmUp != 0 && warmUp < 0.01)) {
      throw new IllegalArgumentException("The smallest scale is 0.01.");
    }
    if (reads < 1 || writes < 1 || writes > Input.UPSERTS) {
      throw new IllegalArgumentException("--reads must be at least 1, and --writes from 1 to 5.");
    }
  }

  private <T> void checkAmong(String kind, List<T> chosen, List<T> known) {
    for (T one : chosen) {
      if (!known.contains(one)) {
        throw new IllegalArgumentException(
            "Suite %s has no %s '%s'. It has %s.".formatted(suite, kind, one, known));
      }
    }
  }
}
