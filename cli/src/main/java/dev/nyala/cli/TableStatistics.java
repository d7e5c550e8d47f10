package dev.nyala.cli;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "statistics", description = "Prints a table's rows, files, size and pins.")
final class TableStatistics extends TableAction {
  @Option(
      names = {"--tablets", "-tablets"},
      description = "Add a line for each tablet.")
  boolean perTablet;

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = table.latest();
    List<RowSet> rowSets =
        snapshot.tablets().stream().flatMap(tablet -> tablet.rowSets().stream()).toList();
    Grid totals =
        new Grid()
            .add(
                "version",
                "%d, committed %s"
                    .formatted(snapshot.version(), Instant.ofEpochMilli(snapshot.commitMillis())))
            .add("oldest version", snapshot.horizon().oldestVersion())
            .add("live rows", snapshot.liveRows())
            .add("dead rows", rowSets.stream().mapToLong(rowSet -> rowSet.deaths().count()).sum())
            .add("tablets", snapshot.layout().tabletCount())
            .add("files", rowSets.size())
            .add("bytes", rowSets.stream().mapToLong(RowSet::bytes).sum());
    for (Pin pin : snapshot.pins()) {
      totals.add(
          "pin",
          "%s: version %d, until %s"
              .formatted(pin.name(), pin.version(), Instant.ofEpochMilli(pin.expiresMillis())));
    }
    totals.print(out());
    if (perTablet) {
      out().println();
      tablets(snapshot).print(out());
    }
    return true;
  }

  private static Grid tablets(Snapshot snapshot) {
    Grid grid = new Grid().add("tablet", "buckets", "range", "rows", "files", "bytes");
    for (Layout.Entry entry : snapshot.layout().entries()) {
      String range = RangeText.sql(snapshot.definition(), entry.range());
      for (TabletId id : entry.tablets()) {
        Tablet tablet = snapshot.tablet(id);
        grid.add(
            id,
            entry.range().buckets(id.bucket()),
            range,
            tablet.liveRows(),
            tablet.rowSets().size(),
            tablet.bytes());
      }
    }
    return grid;
  }
}
