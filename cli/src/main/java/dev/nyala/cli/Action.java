package dev.nyala.cli;

import dev.nyala.backup.command.Commands;
import dev.nyala.internal.store.Warehouse;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that does something, and what all of them share. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class Action implements Callable<Integer> {
  @Spec CommandSpec command;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description = "A Hadoop setting, such as fs.s3a.endpoint=...")
  Map<String, String> settings = new LinkedHashMap<>();

  /** Returns whether all was well. */
  abstract boolean run();

  @Override
  public final Integer call() {
    return run() ? 0 : Commands.FAILED;
  }

  final PrintWriter out() {
    return command.commandLine().getOut();
  }

  final Configuration hadoop() {
    Configuration hadoop = new Configuration();
    settings.forEach(hadoop::set);
    return hadoop;
  }

  final Warehouse store(String uri) {
    return Warehouse.open(uri, hadoop());
  }
}
