package dev.nyala.backup.take;

import dev.nyala.backup.format.BackupNames;
import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.TableJobs;
import dev.nyala.backup.run.Text;
import dev.nyala.backup.run.Workplace;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One run of the backup job. It fixes every table's version before it copies anything. */
public final class BackupRun {
  private final BackupOptions options;
  private final Workplace place;
  private final BackupRoot root;
  private final TableJobs jobs;
  private final long startMs;
  private final Set<String> tableIds = new LinkedHashSet<>();
  private final List<Pins> allPins = new ArrayList<>();

  private BackupRun(BackupOptions options, Workplace place) {
    this.options = options;
    this.place = place;
    this.root = new BackupRoot(place.root());
    this.jobs = new TableJobs(options, place.notices());
    this.startMs = place.clock().millis();
  }

  public static Report run(BackupOptions options, Workplace place) {
    options.check();
    return new BackupRun(options, place).run();
  }

  private Report run() {
    if (options.timestampMs().filter(time -> time > startMs).isPresent()) {
      throw new InvalidInputException(
          "--timestampMs %s is in the future. Give a time up to %d."
              .formatted(Text.time(options.timestampMs().get()), startMs));
    }
    try {
      for (TablePattern argument : options.tables()) {
        jobs.prepare(
            argument.text(),
            () ->
                tablesOf(argument).forEach(name -> jobs.prepare(name.toString(), () -> add(name))));
      }
      allPins.forEach(Pins::hold);
      return jobs.run(options.numParallelBackups());
    } finally {
      allPins.forEach(Pins::release);
    }
  }

  private List<TableName> tablesOf(TablePattern argument) {
    if (!argument.hasWildcards() || place.store().tables().stream().anyMatch(argument::is)) {
      return List.of(TableName.parse(argument.text()));
    }
    List<TableName> matching = place.store().tables().stream().filter(argument::matches).toList();
    if (matching.isEmpty()) {
      throw new InvalidInputException(
          "No table in %s matches '%s'. See 'nyala table list' for the names."
              .formatted(place.store().root().describe(""), argument));
    }
    return matching;
  }

  private void add(TableName name) {
    StoredTable table = place.store().table(name);
    if (!tableIds.add(BackupNames.tableId(table))) {
      return;
    }
    // This lists the table's backups, and none that was there before the snapshot can be later.
    long nextMs = nextTime(table);
    Snapshot snapshot =
        options.timestampMs().map(Instant::ofEpochMilli).map(table::asOf).orElseGet(table::latest);
    Pins pins = new Pins(table, snapshot, place);
    allPins.add(pins);
    jobs.add(
        table.name().toString(),
        () -> {
          long toMs = options.timestampMs().orElse(nextMs);
          Outcome outcome =
              new TableBackup(table, snapshot, root, options, place).take(toMs, describeRun());
          pins.handOver();
          return outcome;
        });
  }

  /** Later than every backup of this table and of its name, whatever the clock does. */
  private long nextTime(StoredTable table) {
    return Stream.concat(
            Stream.of(root.table(BackupNames.tableId(table))),
            root.named(table.name()::matches).stream())
        .flatMap(backups -> backups.points().keySet().stream())
        .mapToLong(toMs -> toMs + 1)
        .reduce(Math.max(startMs, 1), Math::max);
  }

  private Manifest.Run describeRun() {
    List<String> globs =
        options.tables().stream()
            .filter(TablePattern::hasWildcards)
            .map(TablePattern::text)
            .toList();
    return new Manifest.Run(globs, globs.isEmpty() ? List.of() : List.copyOf(tableIds));
  }
}
