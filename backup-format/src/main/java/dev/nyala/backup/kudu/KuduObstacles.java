package dev.nyala.backup.kudu;

import dev.nyala.backup.format.BackupNames;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Point;
import dev.nyala.internal.definition.Layout;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds why Kudu's restore would fail on a backup, or worse, would give other rows. */
public final class KuduObstacles {
  private static final int MAX_COLUMNS = 300;
  private static final int MAX_NAME_BYTES = 256;
  private static final String REMEDY = " A full backup would be one that it can.";

  private KuduObstacles() {}

  /** A sentence about the first obstacle, given the backups that this one builds on. */
  public static Optional<String> find(Manifest backup, List<Point> earlier) {
    return inDefinition(backup).or(() -> inChain(backup, earlier).map(reason -> reason + REMEDY));
  }

  private static Optional<String> inDefinition(Manifest backup) {
    Schema schema = backup.schema();
    for (Column column : schema.columns()) {
      if (KuduTypes.name(column.type()).isEmpty()) {
        return Optional.of(
            "it has no type %s, which column '%s' is.".formatted(column.type(), column.name()));
      }
      if (isTooLong(column.name()) || isTooLong(column.comment())) {
        return Optional.of(
            "the name or comment of column '%.40s' is too long for it.".formatted(column.name()));
      }
    }
    if (schema.columns().size() > MAX_COLUMNS) {
      return Optional.of("it takes at most %d columns.".formatted(MAX_COLUMNS));
    }
    if (!BackupNames.fitsDirectory(backup.tableId(), backup.tableName())) {
      return Optional.of("the table's name is too long for a directory.");
    }
    Collection<Layout.Entry> ranges = backup.shape().layout().entries();
    if (ranges.isEmpty()) {
      return Optional.of("it cannot create a table with no range.");
    }
    int levels = backup.shape().definition().hash().size();
    boolean even = ranges.stream().allMatch(entry -> entry.range().hash().size() == levels);
    return even
        ? Optional.empty()
        : Optional.of("it needs as many hash levels in every range as in the table.");
  }

  private static boolean isTooLong(String text) {
    return Bytes.utf8(text).length() > MAX_NAME_BYTES;
  }

  private static Optional<String> inChain(Manifest backup, List<Point> earlier) {
    Set<Long> gone = new HashSet<>();
    Set<Long> seen = new HashSet<>();
    for (Point point : earlier) {
      if (!point.has(KuduMetadata.FILE)) {
        return Optional.of(
            "it cannot restore backup %d, on which this one builds.".formatted(point.toMs()));
      }
      Schema old = point.manifest().schema();
      Optional<String> reason =
          backup.schema().columns().stream()
              .flatMap(column -> inColumn(column, old, backup.schema()).stream())
              .findFirst();
      if (reason.isPresent()) {
        return reason;
      }
      Layout layout = point.manifest().shape().layout();
      seen.stream().filter(id -> layout.find(id).isEmpty()).forEach(gone::add);
      layout.entries().forEach(entry -> seen.add(entry.id()));
    }
    boolean revived = gone.stream().anyMatch(id -> backup.shape().layout().find(id).isPresent());
    return revived
        ? Optional.of("a rollback brought a dropped range back, and it would revive deleted rows.")
        : Optional.empty();
  }

  private static Optional<String> inColumn(Column column, Schema old, Schema now) {
    Optional<Column> before = old.find(column.id());
    if (before.isEmpty()) {
      return Objects.equals(column.initialDefault(), column.defaultValue())
          ? Optional.empty()
          : Optional.of(
              "it would give older rows the current default of column '%s', not the one they have."
                  .formatted(column.name()));
    }
    if (!before.get().type().equals(column.type())
        || (before.get().nullable() && !column.nullable())) {
      return Optional.of(
          "it cannot follow the change of type of column '%s'.".formatted(column.name()));
    }
    boolean tookAName =
        old.find(column.name())
            .filter(other -> other.id() != column.id() && now.find(other.id()).isPresent())
            .isPresent();
    return tookAName
        ? Optional.of(
            "it would lose the older values of column '%s', whose name another had."
                .formatted(column.name()))
        : Optional.empty();
  }
}
