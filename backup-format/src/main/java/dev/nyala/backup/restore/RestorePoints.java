package dev.nyala.backup.restore;

import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.Text;
import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Finds the backups that a table argument stands for at some time. */
public final class RestorePoints {
  /** A table's newest backup, and its name then. */
  public record Found(TableBackups table, Point point, TableName name) {}

  private RestorePoints() {}

  /** One for each name: of two tables that had it, the one backed up later. Never empty. */
  public static List<Found> find(
      BackupRoot root, TablePattern argument, long limitMs, Consumer<String> notices) {
    List<TableBackups> tables = root.find(argument);
    List<Found> newestFirst =
        tables.stream()
            .flatMap(
                table ->
                    table
                        .newest(limitMs)
                        .map(point -> new Found(table, point, table.nameAt(point)))
                        .stream())
            .sorted(Comparator.comparingLong((Found found) -> found.point().toMs()).reversed())
            .toList();
    if (newestFirst.isEmpty()) {
      throw nothingYet(tables, argument, limitMs);
    }
    if (root.isGlob(argument)) {
      tables.stream()
          .filter(table -> table.finished().isEmpty())
          .forEach(
              table ->
                  notices.accept(
                      table.lastName() + ": left out, because none of its backups was finished."));
      return matching(newestFirst, argument, notices);
    }
    Found found =
        newestFirst.stream()
            .filter(each -> argument.is(each.name()))
            .findFirst()
            .orElse(newestFirst.get(0));
    return List.of(found);
  }

  private static List<Found> matching(
      List<Found> newestFirst, TablePattern glob, Consumer<String> notices) {
    Map<String, Found> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    newestFirst.stream()
        .filter(found -> glob.matches(found.name()))
        .forEach(found -> byName.putIfAbsent(found.name().toString(), found));
    List<Found> present = new ArrayList<>();
    for (Found found : byName.values()) {
      if (newestFirst.stream()
          .anyMatch(
              later ->
                  later.point().toMs() > found.point().toMs() && missed(later.point(), found))) {
        notices.accept(
            "%s: left out, because it was gone by a later backup run. Name it to restore it."
                .formatted(found.name()));
      } else {
        present.add(found);
      }
    }
    if (present.isEmpty()) {
      throw new InvalidInputException(
          "No table matched '%s' at its last backup. See 'nyala backup list' for the names."
              .formatted(glob));
    }
    return present;
  }

  /**
   * Whether the run that took a backup looked for tables of that name, and did not see this one.
   */
  private static boolean missed(Point later, Found found) {
    try {
      return later.metadata() instanceof Manifest manifest
          && manifest.run().patterns().stream()
              .anyMatch(pattern -> new TablePattern(pattern).matches(found.name()))
          && !manifest.run().tableIds().contains(found.table().tableId());
    } catch (DamagedBackupException e) {
      // That table's own restore reports it.
      return false;
    }
  }

  private static InvalidInputException nothingYet(
      List<TableBackups> tables, TablePattern argument, long limitMs) {
    return new InvalidInputException(
        tables.stream()
            .flatMap(table -> table.finished().stream())
            .map(Point::toMs)
            .min(Comparator.naturalOrder())
            .map(
                first ->
                    "'%s' has no backup at or before %s. Its first is %s."
                        .formatted(argument, Text.time(limitMs), Text.time(first)))
            .orElse("'%s' has no finished backup. Run the backup job again.".formatted(argument)));
  }
}
