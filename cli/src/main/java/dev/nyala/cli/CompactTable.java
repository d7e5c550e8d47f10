package dev.nyala.cli;

import dev.nyala.backup.run.Text;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Compaction;
import picocli.CommandLine.Command;

@Command(
    name = "compact",
    description = "Rewrites each tablet into as few files as it needs, without dead rows.")
final class CompactTable extends TableAction {
  @Override
  boolean run(StoredTable table) {
    String before = size(table.latest());
    Compaction.full(table, TaskRunner.LOCAL);
    out()
        .println(
            "%s: compacted from %s to %s".formatted(table.name(), before, size(table.latest())));
    return true;
  }

  private static String size(Snapshot snapshot) {
    long files = snapshot.tablets().stream().mapToLong(tablet -> tablet.rowSets().size()).sum();
    return "%s (%s)"
        .formatted(
            Text.count(files, "file"),
            Text.bytes(snapshot.tablets().stream().mapToLong(Tablet::bytes).sum()));
  }
}
