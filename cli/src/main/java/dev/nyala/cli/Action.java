package dev.nyala.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nyala.backup.command.Commands;
import dev.nyala.backup.run.Progress;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.task.TaskRunner;
import java.io.PrintWriter;
import java.time.Duration;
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

  @Option(
      names = {"--json", "-json"},
      description = "Print JSON instead of text.")
  boolean json;

  /** Returns whether all was well. */
  abstract boolean run();

  @Override
  public final Integer call() {
    return run() ? 0 : Commands.FAILED;
  }

  final PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** A line of the result, unless that is wanted as JSON. */
  final void say(String line) {
    if (!json) {
      out().println(line);
    }
  }

  /** The whole result, if it is wanted as JSON. */
  final void result(Object value) {
    if (json) {
      out().println(new ObjectMapper().valueToTree(value).toPrettyString());
    }
  }

  /** Goes to the error stream, so that the result can be piped. */
  final void notice(String line) {
    command.commandLine().getErr().println(line);
  }

  final TaskRunner withProgress(TaskRunner runner) {
    return new Progress(runner, Progress.Counter::inProcess, Duration.ofSeconds(5), this::notice);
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
