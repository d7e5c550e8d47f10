package dev.nyala.cli;

import dev.nyala.backup.care.Verification;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.run.Text;
import dev.nyala.internal.task.TaskRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Reads every backup, and exits with 1 unless all of them can be restored.")
final class VerifyBackups extends BackupAction {
  @Option(
      names = "--maxAge",
      paramLabel = "AGE",
      description = "Also fail if a name's newest backup is older, such as 26h.")
  @Nullable Duration maxAge;

  @Override
  boolean run(List<TableBackups> tables) {
    boolean intact = true;
    for (TableBackups table : tables) {
      intact &= verify(table);
    }
    boolean fresh = maxAge == null || areFresh(tables, Instant.now().minus(maxAge));
    return intact && fresh;
  }

  private boolean verify(TableBackups table) {
    Verification verification = new Verification(table, TaskRunner.LOCAL);
    List<Point> points = table.finished();
    int intact = 0;
    for (Point point : points) {
      Optional<String> fault = verification.fault(point);
      fault.ifPresent(
          text ->
              out()
                  .println(
                      "%s: backup %d CANNOT BE RESTORED: %s"
                          .formatted(table.lastName(), point.toMs(), text)));
      intact += fault.isEmpty() ? 1 : 0;
    }
    out()
        .println(
            "%s: %d of %s intact"
                .formatted(table.lastName(), intact, Text.count(points.size(), "backup")));
    return intact == points.size() && intact > 0;
  }

  /** Goes by name, so that a table that was dropped and created again counts once. */
  private boolean areFresh(List<TableBackups> tables, Instant oldestAllowed) {
    Map<String, Long> newest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (TableBackups table : tables) {
      table
          .newest(Long.MAX_VALUE)
          .ifPresent(point -> newest.merge(table.lastName().toString(), point.toMs(), Math::max));
    }
    newest.values().removeIf(toMs -> toMs >= oldestAllowed.toEpochMilli());
    newest.forEach(
        (name, toMs) ->
            out()
                .println(
                    "%s: STALE: its newest backup, %s, is older than --maxAge"
                        .formatted(name, Text.time(toMs))));
    return newest.isEmpty();
  }
}
