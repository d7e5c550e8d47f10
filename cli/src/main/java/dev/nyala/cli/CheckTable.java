package dev.nyala.cli;

import dev.nyala.backup.run.Text;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "check",
    description = "Reads all of a table's files, and checks their checksums, keys and placement.")
final class CheckTable extends TableAction {
  record Checked(long version, long rows, List<String> faults) {}

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = table.latest();
    List<TabletCheck> checks =
        snapshot.tablets().stream()
            .map(tablet -> new TabletCheck(table.files(), snapshot.shape(), tablet))
            .toList();
    List<String> faults =
        withProgress(TaskRunner.LOCAL).run("Check of " + table.name(), checks).stream()
            .flatMap(found -> found.faults().stream())
            .toList();
    faults.forEach(this::say);
    String verdict =
        faults.isEmpty()
            ? "intact, " + Text.count(snapshot.liveRows(), "row")
            : Text.count(faults.size(), "fault");
    say("%s: version %d: %s".formatted(table.name(), snapshot.version(), verdict));
    result(new Checked(snapshot.version(), snapshot.liveRows(), faults));
    return faults.isEmpty();
  }
}
