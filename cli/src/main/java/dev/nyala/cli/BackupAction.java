package dev.nyala.cli;

import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.internal.io.FileStores;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command on the backups of some tables of a root. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class BackupAction extends Action {
  @Option(
      names = "--rootPath",
      required = true,
      paramLabel = "URI",
      description = "The directory that holds the backups.")
  String rootPath;

  @Parameters(
      arity = "0..*",
      paramLabel = "TABLE",
      description = "Names or quoted globs. Default: all.")
  List<String> tableNames = List.of("*");

  /** Returns whether all was well. */
  abstract boolean run(List<TableBackups> tables);

  @Override
  final boolean run() {
    BackupRoot root = new BackupRoot(FileStores.open(rootPath, hadoop()));
    return run(
        tableNames.stream()
            .flatMap(name -> root.find(new TablePattern(name)).stream())
            .distinct()
            .sorted(
                Comparator.comparing(
                    table -> table.lastName().toString(), String.CASE_INSENSITIVE_ORDER))
            .toList());
  }
}
