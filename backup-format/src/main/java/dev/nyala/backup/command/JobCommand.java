package dev.nyala.backup.command;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RunOptions;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The command line of the backup job and of the restore job. */
public final class JobCommand {
  private static final String KUDU_MASTERS = "--kuduMasterAddresses";
  private static final String FORMAT = "--format";
  private static final List<String> KUDU_NUMBERS =
      List.of("--scanBatchSize", "--scanRequestTimeoutMs", "--keepAlivePeriodMs");
  private static final List<String> KUDU_SWITCHES =
      List.of("--scanLeaderOnly", "--scanPrefetching");

  private JobCommand() {}

  /**
   * As {@link #execute}, on the standard streams. Only a failure exits, as YARN's cluster mode
   * needs.
   */
  public static <O extends RunOptions<O>> void main(
      O options, Function<O, Report> job, String... args) {
    int code =
        execute(options, job, Commands.writer(System.out), Commands.writer(System.err), args);
    if (code != 0) {
      System.exit(code);
    }
  }

  /**
   * Fills the options from the arguments, runs the job, prints its report and returns the exit
   * code.
   */
  public static <O extends RunOptions<O>> int execute(
      O options, Function<O, Report> job, PrintWriter out, PrintWriter err, String... args) {
    if (Arrays.stream(args).anyMatch(arg -> arg.split("=", 2)[0].equalsIgnoreCase(KUDU_MASTERS))) {
      err.println(
          "Nyala has no masters. In place of %s, give --store with the directory that holds the tables."
              .formatted(KUDU_MASTERS));
      return Commands.WRONG_USAGE;
    }
    CommandLine parser = Commands.parser(options, out, err);
    acceptKuduFlags(parser.getCommandSpec());
    parser.setExecutionStrategy(
        parsed -> {
          Integer help = CommandLine.executeHelpRequest(parsed);
          if (help != null) {
            return help;
          }
          check(options, parser, parsed);
          noteKuduFlags(parsed, out);
          return run(() -> job.apply(options.notices(out::println)), out, err);
        });
    return parser.execute(args);
  }

  private static void acceptKuduFlags(CommandLine.Model.CommandSpec command) {
    KUDU_NUMBERS.forEach(
        flag -> command.addOption(OptionSpec.builder(flag).type(long.class).hidden(true).build()));
    KUDU_SWITCHES.forEach(
        flag ->
            command.addOption(
                OptionSpec.builder(flag).type(boolean.class).arity("0..1").hidden(true).build()));
    command.addOption(OptionSpec.builder(FORMAT).type(String.class).hidden(true).build());
  }

  private static void check(
      RunOptions<?> options, CommandLine parser, CommandLine.ParseResult parsed) {
    if (!parsed
        .matchedOptionValue(FORMAT, KuduMetadata.PARQUET)
        .equalsIgnoreCase(KuduMetadata.PARQUET)) {
      throw new CommandLine.ParameterException(
          parser, "Backups are always Parquet. Leave out " + FORMAT + ".");
    }
    try {
      options.check();
    } catch (InvalidInputException e) {
      throw new CommandLine.ParameterException(parser, e.getMessage(), e);
    }
  }

  private static void noteKuduFlags(CommandLine.ParseResult parsed, PrintWriter out) {
    List<String> given =
        Stream.concat(KUDU_NUMBERS.stream(), KUDU_SWITCHES.stream())
            .filter(parsed::hasMatchedOption)
            .toList();
    if (!given.isEmpty()) {
      out.println(
          "These flags tune Kudu's scanner and have no effect here: " + String.join(", ", given));
    }
  }

  private static int run(Supplier<Report> job, PrintWriter out, PrintWriter err) {
    try {
      Report report = job.get();
      out.println(report);
      return report.succeeded() ? 0 : Commands.FAILED;
    } catch (NyalaException e) {
      err.println(e.getMessage());
      return Commands.FAILED;
    }
  }
}
