package dev.nyala.cli;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.DamagedBackupException;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.Metadata;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.run.Text;
import dev.nyala.schema.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = "Prints each table's chains and restore points. It checks sizes, not contents.")
final class ListBackups extends BackupAction {

  /**
   * One backup.
   *
   * @param chain the time of the full backup that it builds on
   * @param rows unknown for Kudu's backups
   * @param problem why it cannot be restored
   */
  record Listed(
      long timestampMs,
      String time,
      String kind,
      @Nullable Long fromMs,
      @Nullable Long chain,
      String name,
      @Nullable String writer,
      @Nullable Long rows,
      long bytes,
      String path,
      boolean restorable,
      @Nullable String problem) {}

  record ListedTable(String table, String tableId, List<Listed> backups) {}

  @Override
  boolean run(List<TableBackups> tables) {
    List<ListedTable> listed =
        tables.stream()
            .map(
                table ->
                    new ListedTable(
                        table.lastName().toString(),
                        table.tableId(),
                        table.points().values().stream().map(point -> list(table, point)).toList()))
            .toList();
    listed.forEach(this::print);
    result(listed);
    return true;
  }

  private static Listed list(TableBackups table, Point point) {
    Metadata metadata = null;
    Long chainMs = null;
    String problem = point.isUnfinished() ? "still running, or never finished" : null;
    try {
      if (problem == null) {
        metadata = point.metadata();
        Chain chain = table.chainTo(point);
        chainMs = chain.points().get(0).toMs();
        chain.checkSizes();
      }
    } catch (DamagedBackupException e) {
      problem = e.fault();
    }
    return new Listed(
        point.toMs(),
        Instant.ofEpochMilli(point.toMs()).toString(),
        metadata == null
            ? (point.isUnfinished() ? "unfinished" : "damaged")
            : (metadata.isFull() ? "full" : "incremental"),
        metadata == null ? null : metadata.fromMs(),
        chainMs,
        metadata == null
            ? table.lastName().toString()
            : TableName.parse(metadata.tableName()).toString(),
        metadata == null ? null : (metadata instanceof Manifest ? "nyala" : "kudu"),
        metadata instanceof Manifest manifest ? manifest.rows() : null,
        point.bytes(),
        point.path(),
        problem == null,
        problem);
  }

  private void print(ListedTable table) {
    say("%s (id %s)".formatted(table.table(), table.tableId()));
    Grid grid = new Grid().add("", "timestampMs", "time", "kind", "after", "rows", "size", "");
    for (Listed backup : table.backups()) {
      String renamed = backup.name().equals(table.table()) ? "" : "as " + backup.name();
      grid.add(
          "",
          backup.timestampMs(),
          backup.time(),
          backup.kind(),
          backup.fromMs() == null || backup.fromMs() == 0 ? "-" : backup.fromMs(),
          Objects.toString(backup.rows(), "-"),
          Text.bytes(backup.bytes()),
          backup.restorable() ? renamed : "NOT RESTORABLE: " + backup.problem());
    }
    grid.print(this::say);
  }
}
