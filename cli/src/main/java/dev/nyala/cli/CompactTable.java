package dev.nyala.cli;

import dev.nyala.backup.run.Text;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Compaction;
import picocli.CommandLine.Command;

@Command(
    name = "compact",
    description = "Rewrites each tablet into as few files as it needs, without dead rows.")
final class CompactTable extends TableAction {
  record Size(long files, long bytes) {
    @Override
    public String toString() {
      return "%s (%s)".formatted(Text.count(files, "file"), Text.bytes(bytes));
    }
  }

  record Compacted(Size before, Size after) {}

  @Override
  boolean run(StoredTable table) {
    Compaction.Result done = Compaction.full(table, withProgress(TaskRunner.LOCAL));
    Size before = new Size(done.filesBefore(), done.bytesBefore());
    Size after = new Size(done.filesAfter(), done.bytesAfter());
    say("%s: compacted from %s to %s".formatted(table.name(), before, after));
    result(new Compacted(before, after));
    return true;
  }
}
