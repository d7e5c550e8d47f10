package dev.nyala.cli;

import dev.nyala.backup.command.Commands;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

/** The {@code nyala} command. */
@Command(
    name = "nyala",
    description = "Looks after Nyala's tables and backups, without Spark.",
    subcommands = {Nyala.Table.class, Nyala.Backup.class})
public final class Nyala {
  @Command(
      name = "table",
      description = "Lists, reads, checks, alters and copies tables.",
      subcommands = {
        ListTables.class,
        DescribeTable.class,
        TableStatistics.class,
        ScanTable.class,
        CheckTable.class,
        CompactTable.class,
        RangeCommand.Add.class,
        RangeCommand.Drop.class,
        CopyTable.class
      })
  static final class Table {}

  @Command(
      name = "backup",
      description = "Lists, verifies and cleans backups.",
      subcommands = {ListBackups.class, VerifyBackups.class, CleanBackups.class})
  static final class Backup {}

  private Nyala() {}

  public static void main(String[] args) {
    System.exit(execute(Commands.writer(System.out), Commands.writer(System.err), args));
  }

  /** Runs a command, and returns its exit code. */
  static int execute(PrintWriter out, PrintWriter err, String... args) {
    return Commands.parser(new Nyala(), out, err).execute(args);
  }
}
