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

  /** The faults are by the time of the backup that cannot be restored. */
  record Verified(String table, String tableId, int intact, Map<Long, String> faults) {}

  record Findings(List<Verified> tables, List<String> stale) {}

  @Override
  boolean run(List<TableBackups> tables) {
    List<Verified> verified = tables.stream().map(this::verify).toList();
    List<String> stale = maxAge == null ? List.of() : stale(tables, Instant.now().minus(maxAge));
    result(new Findings(verified, stale));
    return stale.isEmpty()
        && verified.stream().allMatch(table -> table.faults().isEmpty() && table.intact() > 0);
  }

  private Verified verify(TableBackups table) {
    Verification verification = new Verification(table, withProgress(TaskRunner.LOCAL));
    String name = table.lastName().toString();
    List<Point> points = table.finished();
    Map<Long, String> faults = new TreeMap<>();
    points.forEach(
        point -> verification.fault(point).ifPresent(fault -> faults.put(point.toMs(), fault)));
    faults.forEach(
        (toMs, fault) -> say("%s: backup %d CANNOT BE RESTORED: %s".formatted(name, toMs, fault)));
    int intact = points.size() - faults.size();
    say("%s: %d of %s intact".formatted(name, intact, Text.count(points.size(), "backup")));
    return new Verified(name, table.tableId(), intact, faults);
  }

  /** Goes by name, so that a table that was dropped and created again counts once. */
  private List<String> stale(List<TableBackups> tables, Instant oldestAllowed) {
    Map<String, Long> newest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (TableBackups table : tables) {
      table
          .newest(Long.MAX_VALUE)
          .ifPresent(point -> newest.merge(table.lastName().toString(), point.toMs(), Math::max));
    }
    newest.values().removeIf(toMs -> toMs >= oldestAllowed.toEpochMilli());
    newest.forEach(
        (name, toMs) ->
            say(
                "%s: STALE: its newest backup, %s, is older than --maxAge"
                    .formatted(name, Text.time(toMs))));
    return List.copyOf(newest.keySet());
  }
}
