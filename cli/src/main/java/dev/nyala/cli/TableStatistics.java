package dev.nyala.cli;

import dev.nyala.backup.run.Text;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "statistics",
    description = "Prints a table's rows, files, size and pins, and draws each tablet's size.")
final class TableStatistics extends TableAction {
  private static final int BAR_WIDTH = 30;

  record Statistics(
      long version,
      String committed,
      long oldestVersion,
      long liveRows,
      long deadRows,
      long files,
      long bytes,
      List<Pinned> pins,
      List<TabletSize> tablets) {}

  record Pinned(String name, long version, String until) {}

  record TabletSize(
      String tablet, List<Integer> buckets, String range, long rows, int files, long bytes) {}

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = table.latest();
    List<RowSet> rowSets =
        snapshot.tablets().stream().flatMap(tablet -> tablet.rowSets().stream()).toList();
    Statistics statistics =
        new Statistics(
            snapshot.version(),
            time(snapshot.commitMillis()),
            snapshot.horizon().oldestVersion(),
            snapshot.liveRows(),
            rowSets.stream().mapToLong(rowSet -> rowSet.deaths().count()).sum(),
            rowSets.size(),
            rowSets.stream().mapToLong(RowSet::bytes).sum(),
            snapshot.pins().stream()
                .map(pin -> new Pinned(pin.name(), pin.version(), time(pin.expiresMillis())))
                .toList(),
            tablets(snapshot));
    printTotals(statistics);
    say("");
    printTablets(statistics.tablets());
    result(statistics);
    return true;
  }

  private static String time(long millis) {
    return Instant.ofEpochMilli(millis).toString();
  }

  private static List<TabletSize> tablets(Snapshot snapshot) {
    List<TabletSize> sizes = new ArrayList<>();
    for (Layout.Entry entry : snapshot.layout().entries()) {
      String range = RangeText.sql(snapshot.definition(), entry.range());
      for (TabletId id : entry.tablets()) {
        Tablet tablet = snapshot.tablet(id);
        sizes.add(
            new TabletSize(
                id.toString(),
                entry.range().buckets(id.bucket()),
                range,
                tablet.liveRows(),
                tablet.rowSets().size(),
                tablet.bytes()));
      }
    }
    return sizes;
  }

  private void printTotals(Statistics table) {
    Grid grid =
        new Grid()
            .add("version", "%d, committed %s".formatted(table.version(), table.committed()))
            .add("oldest version", table.oldestVersion())
            .add("live rows", table.liveRows())
            .add("dead rows", table.deadRows())
            .add("tablets", table.tablets().size())
            .add("files", table.files())
            .add("bytes", table.bytes());
    for (Pinned pin : table.pins()) {
      grid.add("pin", "%s: version %d, until %s".formatted(pin.name(), pin.version(), pin.until()));
    }
    grid.print(this::say);
  }

  private void printTablets(List<TabletSize> tablets) {
    long largest = tablets.stream().mapToLong(TabletSize::bytes).reduce(1, Math::max);
    Grid grid = new Grid().add("tablet", "buckets", "range", "rows", "files", "size");
    for (TabletSize tablet : tablets) {
      String bar = "#".repeat((int) Math.ceil((double) BAR_WIDTH * tablet.bytes() / largest));
      grid.add(
          tablet.tablet(),
          tablet.buckets(),
          tablet.range(),
          tablet.rows(),
          tablet.files(),
          Text.bytes(tablet.bytes()),
          bar);
    }
    grid.print(this::say);
  }
}
