package dev.nyala.backup.take;

import dev.nyala.backup.format.BackupNames;
import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.PartFile;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.RowAction;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.kudu.KuduExport;
import dev.nyala.backup.kudu.KuduObstacles;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Text;
import dev.nyala.backup.run.Workplace;
import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.Task;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The backup of one snapshot of a table. */
final class TableBackup {
  private final StoredTable table;
  private final Snapshot snapshot;
  private final BackupOptions options;
  private final Workplace place;
  private final String tableName;
  private final TableBackups backups;

  TableBackup(
      StoredTable table,
      Snapshot snapshot,
      BackupRoot root,
      BackupOptions options,
      Workplace place) {
    this.table = table;
    this.snapshot = snapshot;
    this.options = options;
    this.place = place;
    this.tableName = BackupNames.spell(table.name());
    this.backups = root.table(BackupNames.tableId(table));
  }

  /**
   * Takes the backup under that time, or under the next if a rival finishes another there first.
   */
  Outcome take(long firstToMs, Manifest.Run run) {
    Optional<Parent> parent = Parent.choose(table, snapshot, backups, options, place);
    for (long toMs = firstToMs; ; toMs++) {
      Optional<Manifest> taken =
          backups.newPoint(tableName, toMs).isUnfinished()
              ? attempt(toMs, parent, run)
              : Optional.empty();
      Optional<Manifest> done =
          taken.isPresent() || options.timestampMs().isEmpty()
              ? taken
              : Optional.of(existing(toMs));
      if (done.isPresent()) {
        Manifest manifest = done.get();
        Outcome.Kind kind = manifest.isFull() ? Outcome.Kind.FULL : Outcome.Kind.INCREMENTAL;
        return Outcome.of(table.name(), kind, toMs, manifest.rows(), manifest.bytes());
      }
    }
  }

  /** A rerun with the same --timestampMs finds its work done. */
  private Manifest existing(long toMs) {
    Point point = backups.newPoint(tableName, toMs);
    point.checkSizes();
    if (options.forceFull() && !point.manifest().isFull()) {
      throw new InvalidInputException(
          "%s already holds an incremental backup. Give another --timestampMs."
              .formatted(point.path()));
    }
    place.notice(table.name(), "backup %d exists already, and is left as it is.".formatted(toMs));
    return point.manifest();
  }

  /** Writes the files and then the manifest, which only one attempt can create. */
  private Optional<Manifest> attempt(long toMs, Optional<Parent> parent, Manifest.Run run) {
    Attempt attempt = new Attempt(() -> backups.newPoint(tableName, toMs));
    Manifest manifest;
    try {
      List<Column> columns =
          parent.isEmpty()
              ? snapshot.schema().columns()
              : RowAction.appendedTo(snapshot.schema().columns());
      manifest =
          describe(
              toMs,
              parent,
              writeFiles(attempt.begin(columns, snapshot.schema().keyIds()), parent),
              run);
      attempt.checkStillThere(manifest.files());
      parent.ifPresent(Parent::checkStillThere);
    } catch (Exception e) {
      attempt.abandon(e);
      throw e;
    }
    if (!attempt.complete(manifest)) {
      return Optional.empty();
    }
    writeKuduMetadata(manifest, parent, attempt.directory());
    return Optional.of(manifest);
  }

  private List<PartFile> writeFiles(PartWriter.Target target, Optional<Parent> parent) {
    List<Task<PartWriter.Parts>> tasks = new ArrayList<>();
    for (TabletScan scan : ScanPlan.of(table, snapshot, target.columns(), Filter.ALL).scans()) {
      if (parent.isEmpty()
          || parent.get().snapshot().layout().find(scan.tablet().rangeId()).isEmpty()) {
        options
            .splitSizeBytes()
            .map(scan::split)
            .orElse(List.of(scan))
            .forEach(split -> tasks.add(new AllRowsTask(target, split)));
      }
    }
    parent.ifPresent(earlier -> tasks.addAll(changeTasks(target, earlier.snapshot())));
    String description =
        "%s backup of %s".formatted(parent.isEmpty() ? "Full" : "Incremental", table.name());
    List<PartFile> files =
        place.runner().run(description, tasks).stream()
            .flatMap(parts -> parts.files().stream())
            .toList();
    if (!files.isEmpty()) {
      return files;
    }
    try (PartWriter writer = new PartWriter(target, new TabletId(0, 0))) {
      writer.writeEmpty();
      return writer.finish().files();
    }
  }

  /**
   * A task for each changed tablet that both versions have. One that is gone takes its rows along.
   */
  private List<ChangesTask> changeTasks(PartWriter.Target target, Snapshot before) {
    return Stream.concat(before.tablets().stream(), snapshot.tablets().stream())
        .map(Tablet::id)
        .distinct()
        .filter(
            id ->
                before.layout().find(id.rangeId()).isPresent()
                    && snapshot.layout().find(id.rangeId()).isPresent())
        .map(id -> new ChangesTask(target, id, changes(before, id)))
        .filter(task -> !task.scan().isEmpty())
        .toList();
  }

  private ChangeScan changes(Snapshot before, TabletId id) {
    Schema schema = snapshot.schema();
    return new ChangeScan(
        table.files(),
        before.schema(),
        before.tablet(id).rowSets(),
        schema,
        snapshot.tablet(id).rowSets(),
        schema.columns());
  }

  private Manifest describe(
      long toMs, Optional<Parent> parent, List<PartFile> files, Manifest.Run run) {
    return new Manifest(
        backups.tableId(),
        tableName,
        parent.map(Parent::toMs).orElse(0L),
        toMs,
        Manifest.Source.of(snapshot),
        parent.map(earlier -> earlier.snapshot().version()).orElse(-1L),
        snapshot.liveRows(),
        snapshot.shape(),
        snapshot.tablets().stream()
            .filter(tablet -> tablet.lastAutoId() > 0)
            .collect(Collectors.toMap(Tablet::id, Tablet::lastAutoId)),
        files,
        run);
  }

  /** The backup is complete without it, so a failure here is only a notice. */
  private void writeKuduMetadata(Manifest manifest, Optional<Parent> parent, FileStore directory) {
    Optional<String> obstacle =
        KuduObstacles.find(
            manifest, parent.map(earlier -> earlier.chain().points()).orElse(List.of()));
    try {
      if (obstacle.isEmpty()) {
        directory.overwrite(KuduMetadata.FILE, KuduExport.of(manifest).toJson());
      }
    } catch (NyalaException e) {
      obstacle = Optional.of(Text.message(e));
    }
    obstacle.ifPresent(
        reason ->
            place.notice(
                table.name(), "Nyala can restore this backup, but Kudu cannot: " + reason));
  }
}
