package dev.nyala.backup.restore;

import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.TableJobs;
import dev.nyala.backup.run.Workplace;
import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.TableName;
import java.util.Map;
import java.util.TreeMap;

/** One run of the restore job. */
public final class RestoreRun {
  private final RestoreOptions options;
  private final Workplace place;
  private final TableJobs jobs;
  private final Map<String, RestorePoints.Found> byFinalName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private RestoreRun(RestoreOptions options, Workplace place) {
    this.options = options;
    this.place = place;
    this.jobs = new TableJobs(options, place.notices());
  }

  public static Report run(RestoreOptions options, Workplace place) {
    options.check();
    return new RestoreRun(options, place).run();
  }

  private Report run() {
    BackupRoot root = new BackupRoot(place.root());
    for (TablePattern argument : options.tables()) {
      jobs.prepare(
          argument.text(),
          () ->
              RestorePoints.find(root, argument, options.limitMs(), place.notices())
                  .forEach(
                      found ->
                          jobs.prepare(
                              found.name().toString(),
                              () -> {
                                checkName(root, argument, found);
                                add(found);
                              })));
    }
    return jobs.run(options.numParallelRestores());
  }

  /** An earlier name finds a table, but never overwrites one that the operator did not name. */
  private void checkName(BackupRoot root, TablePattern argument, RestorePoints.Found found) {
    if (argument.is(found.name()) || root.isGlob(argument)) {
      return;
    }
    String renamed = "was called %s at backup %d".formatted(found.name(), found.point().toMs());
    TableName name = options.finalName(found.name());
    if ((options.replace() || !options.createTables()) && place.store().find(name).isPresent()) {
      throw new InvalidInputException(
          "'%s' %s, so this would overwrite '%s'. If you mean that, give its later name; else give an earlier --timestampMs."
              .formatted(argument, renamed, name));
    }
    place.notices().accept("%s: %s, and is restored as that.".formatted(argument, renamed));
  }

  private void add(RestorePoints.Found found) {
    TableName name = options.finalName(found.name());
    RestorePoints.Found rival = byFinalName.putIfAbsent(name.toString(), found);
    if (rival == null) {
      jobs.add(name.toString(), () -> restore(found, name));
    } else if (!rival.table().tableId().equals(found.table().tableId())) {
      throw new InvalidInputException(
          "It and '%s' would both become '%s'. Restore them in separate runs, under different names."
              .formatted(rival.name(), name));
    }
  }

  private Outcome restore(RestorePoints.Found found, TableName name) {
    for (Point later :
        found
            .table()
            .points()
            .subMap(found.point().toMs(), false, options.limitMs(), true)
            .values()) {
      place.notice(
          name,
          "passing over backup %d, which is still running or never finished."
              .formatted(later.toMs()));
    }
    Chain chain = found.table().chainTo(found.point());
    for (Point point : chain.points()) {
      if (!point.has(Manifest.FILE) && point.hasNyalasFiles()) {
        place.notice(
            name,
            "%s is missing, so the chain is read by Kudu's metadata, which cannot show a lost file."
                .formatted(point.directory().describe(Manifest.FILE)));
      }
    }
    return new TableRestore(chain, name, options, place).run();
  }
}
