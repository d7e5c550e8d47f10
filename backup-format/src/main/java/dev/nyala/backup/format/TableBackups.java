package dev.nyala.backup.format;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.io.FileStore;
import dev.nyala.schema.TableName;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The backups of one table in a root. They lie in a directory for each name that it has had. */
public final class TableBackups {
  private final FileStore root;
  private final String tableId;
  private final List<String> directories;
  private @Nullable List<TableName> names;
  private @Nullable NavigableMap<Long, Point> points;

  TableBackups(FileStore root, String tableId, List<String> directories) {
    this.root = root;
    this.tableId = tableId;
    this.directories = directories;
  }

  public String tableId() {
    return tableId;
  }

  /** Every name under which it was backed up. */
  public synchronized List<TableName> names() {
    if (names == null) {
      names = directories.stream().flatMap(directory -> nameOf(directory).stream()).toList();
    }
    return names;
  }

  /** Its name at its last backup. */
  public TableName lastName() {
    return newest(Long.MAX_VALUE).map(this::nameAt).orElseGet(() -> names().get(0));
  }

  /** Its name at one backup, which the directory gives even if the metadata is damaged. */
  public TableName nameAt(Point point) {
    return directories.stream()
        .filter(
            directory ->
                root.child(directory).describe(Long.toString(point.toMs())).equals(point.path()))
        .flatMap(directory -> nameOf(directory).stream())
        .findFirst()
        .orElseGet(() -> TableName.parse(point.metadata().tableName()));
  }

  private Optional<TableName> nameOf(String directory) {
    try {
      if (directory.endsWith(BackupNames.CUT)) {
        return list(directory)
            .filter(point -> !point.isUnfinished())
            .findFirst()
            .map(point -> TableName.parse(point.metadata().tableName()));
      }
      return Optional.of(
          TableName.parse(
              URLDecoder.decode(
                  directory.substring(tableId.length() + 1), StandardCharsets.UTF_8)));
    } catch (IllegalArgumentException | InvalidInputException | DamagedBackupException e) {
      // One unreadable name must not stop the other tables of the root.
      return Optional.empty();
    }
  }

  /** Every backup by its time, unfinished ones too. */
  public synchronized NavigableMap<Long, Point> points() {
    if (points == null) {
      NavigableMap<Long, Point> found = new TreeMap<>();
      directories.stream()
          .flatMap(this::list)
          .forEach(
              point ->
                  found.merge(
                      point.toMs(),
                      point,
                      (first, second) -> first.isUnfinished() ? second : first));
      points = Collections.unmodifiableNavigableMap(found);
    }
    return points;
  }

  private Stream<Point> list(String directory) {
    FileStore tableDirectory = root.child(directory);
    return root.list(directory).stream()
        .filter(entry -> entry.isDirectory() && entry.name().matches("[1-9]\\d{0,17}"))
        .map(entry -> new Point(tableDirectory, Long.parseLong(entry.name())));
  }

  public List<Point> finished() {
    return points().values().stream().filter(point -> !point.isUnfinished()).toList();
  }

  /** The newest finished backup at or before a time, intact or not. */
  public Optional<Point> newest(long atOrBeforeMs) {
    return points().headMap(atOrBeforeMs, true).descendingMap().values().stream()
        .filter(point -> !point.isUnfinished())
        .findFirst();
  }

  /** The backups that a restore of this one needs, or an error that names the gap. */
  public Chain chainTo(Point last) {
    Deque<Point> chain = new ArrayDeque<>(List.of(last));
    while (!chain.getFirst().metadata().isFull()) {
      chain.addFirst(parentOf(chain.getFirst()));
    }
    return new Chain(tableId, List.copyOf(chain));
  }

  /** The backup that an incremental follows. */
  public Point parentOf(Point child) {
    long fromMs = child.metadata().fromMs();
    Point parent = points().get(fromMs);
    if (parent == null || parent.isUnfinished()) {
      throw new DamagedBackupException(
          child.path(), "follows backup %d, which is missing".formatted(fromMs));
    }
    if (child.metadata() instanceof Manifest later
        && parent.metadata() instanceof Manifest earlier
        && (later.parentVersion() != earlier.source().version()
            || !later.tableId().equals(earlier.tableId()))) {
      throw new DamagedBackupException(
          parent.path(), "is not the backup that %d was taken after".formatted(child.toMs()));
    }
    return parent;
  }

  /** The directory of a new backup, which need not exist yet. */
  public Point newPoint(String tableName, long toMs) {
    return new Point(root.child(BackupNames.directory(tableId, tableName)), toMs);
  }

  /** Deletes those of its directories that hold nothing. */
  public void removeEmptyDirectories() {
    directories.stream().filter(directory -> root.list(directory).isEmpty()).forEach(root::delete);
  }
}
