package dev.nyala.backup.command;

import dev.nyala.error.NyalaException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import picocli.CommandLine;

/** How every Nyala program reads its arguments and reports a failure. */
public final class Commands {
  public static final int FAILED = 1;
  public static final int WRONG_USAGE = 2;

  private Commands() {}

  /** A parser for an annotated command. Wrong usage exits with 2 and a failure with 1. */
  public static CommandLine parser(Object command, PrintWriter out, PrintWriter err) {
    CommandLine parser =
        new CommandLine(command)
            .registerConverter(Duration.class, Arguments::duration)
            .registerConverter(Instant.class, Arguments::instant)
            .setOptionsCaseInsensitive(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setPosixClusteredShortOptionsAllowed(false)
            .setExpandAtFiles(false)
            .setUsageHelpWidth(100)
            .setUsageHelpLongOptionsMaxWidth(32)
            .setOut(out)
            .setErr(err)
            .setParameterExceptionHandler((e, args) -> complain(e))
            .setExecutionExceptionHandler(Commands::fail);
    addHelp(parser);
    return parser;
  }

  private static void addHelp(CommandLine parser) {
    parser.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
    parser
        .getCommandSpec()
        .addOption(
            CommandLine.Model.OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
    parser.getSubcommands().values().stream().distinct().forEach(Commands::addHelp);
  }

  /** A writer of UTF-8 lines, whatever the platform's default. */
  public static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(stream, true, StandardCharsets.UTF_8);
  }

  private static int complain(CommandLine.ParameterException mistake) {
    CommandLine parser = mistake.getCommandLine();
    parser.getErr().println(mistake.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, parser.getErr());
    parser
        .getErr()
        .println(
            "Run '%s --help' for the usage.".formatted(parser.getCommandSpec().qualifiedName()));
    return WRONG_USAGE;
  }

  private static int fail(Exception failure, CommandLine parser, CommandLine.ParseResult parsed)
      throws Exception {
    if (!(failure instanceof NyalaException)) {
      throw failure;
    }
    parser.getErr().println(failure.getMessage());
    return FAILED;
  }
}
