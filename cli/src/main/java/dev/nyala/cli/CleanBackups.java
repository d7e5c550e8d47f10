package dev.nyala.cli;

import dev.nyala.backup.care.Cleaning;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.run.Text;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "clean",
    description =
        "Removes old backups, except those that a kept one needs and each table's last intact one.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CleanBackups extends BackupAction {
  @Option(names = "--olderThan", required = true, paramLabel = "AGE", description = "Such as 30d.")
  Duration olderThan;

  @Option(
      names = "--dryRun",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Only print what would be removed.")
  boolean dryRun;

  record Cleaned(String table, String tableId, List<String> expired, long bytes) {}

  @Override
  boolean run(List<TableBackups> tables) {
    Instant cutOff = Instant.now().minus(olderThan);
    String verb = dryRun ? "would remove" : "removed";
    List<Cleaned> cleaned = new ArrayList<>();
    for (TableBackups table : tables) {
      TableName name = table.lastName();
      List<Point> expired = Cleaning.expired(table, cutOff, withProgress(TaskRunner.LOCAL));
      long bytes = expired.stream().mapToLong(Point::bytes).sum();
      cleaned.add(
          new Cleaned(
              name.toString(), table.tableId(), expired.stream().map(Point::path).toList(), bytes));
      for (Point point : expired) {
        if (!dryRun) {
          point.remove();
        }
        say("%s: %s %s".formatted(name, verb, point.path()));
      }
      if (!dryRun && !expired.isEmpty()) {
        table.removeEmptyDirectories();
      }
      say(
          "%s: %s %d of %s, %s"
              .formatted(
                  name,
                  verb,
                  expired.size(),
                  Text.count(table.points().size(), "backup"),
                  Text.bytes(bytes)));
    }
    result(cleaned);
    return true;
  }
}
