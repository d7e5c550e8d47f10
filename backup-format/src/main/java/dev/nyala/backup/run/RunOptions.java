package dev.nyala.backup.run;

import dev.nyala.backup.format.TablePattern;
import dev.nyala.error.InvalidInputException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The options that backup and restore share. Each is both a flag and a method of the same name.
 *
 * @param <S> the kind of options, so that calls chain
 */
public abstract sealed class RunOptions<S extends RunOptions<S>>
    permits BackupOptions, RestoreOptions {
  @Option(
      names = "--store",
      required = true,
      paramLabel = "URI",
      description = "The directory that holds the tables.")
  String store;

  @Option(
      names = "--rootPath",
      required = true,
      paramLabel = "URI",
      description = "The directory that holds the backups.")
  String rootPath;

  @Parameters(
      arity = "1..*",
      paramLabel = "TABLE",
      description = "Table names, or quoted globs such as 'db.*'.")
  List<String> tables;

  @Option(
      names = "--failOnFirstError",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Start no more tables once one has failed.")
  boolean failOnFirstError;

  @Option(
      names = "--progressEvery",
      paramLabel = "TIME",
      description = "How often a long run says how far it is. Default: 30s.")
  Duration progressEvery = Progress.DEFAULT_INTERVAL;

  Consumer<String> notices = LoggerFactory.getLogger(RunOptions.class)::warn;

  RunOptions(String store, String rootPath, List<String> tables) {
    this.store = store;
    this.rootPath = rootPath;
    this.tables = List.copyOf(tables);
  }

  abstract S self();

  public S failOnFirstError(boolean failOnFirstError) {
    this.failOnFirstError = failOnFirstError;
    return self();
  }

  public S progressEvery(Duration progressEvery) {
    this.progressEvery = progressEvery;
    return self();
  }

  /** Sends notices and progress lines there instead of to the log. */
  public S notices(Consumer<String> notices) {
    this.notices = notices;
    return self();
  }

  public List<TablePattern> tables() {
    return tables.stream().map(TablePattern::new).distinct().toList();
  }

  /** Fails if the options are out of range or contradict each other. */
  public void check() {
    require(
        !store.isBlank() && !rootPath.isBlank(), "Give both --store and --rootPath a directory.");
    require(
        !tables.isEmpty() && tables.stream().noneMatch(String::isBlank),
        "Name at least one table, and no empty one.");
    require(progressEvery.toMillis() > 0, "--progressEvery must be longer than zero.");
  }

  /** With several tables under way, a failure could not stop the next ones from starting. */
  int parallelism(@Nullable Integer given) {
    return given != null ? given : failOnFirstError ? 1 : 4;
  }

  static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new InvalidInputException(complaint);
    }
  }
}
