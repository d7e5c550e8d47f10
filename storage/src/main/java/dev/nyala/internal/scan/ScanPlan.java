package dev.nyala.internal.scan;

import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.condition.KeyRanges;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.partition.TabletPruner;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;

/**
 * What a query has to read.
 *
 * @param scans one for each tablet that has files which may hold matching rows
 * @param tabletsTotal the tablets of the table, empty ones included
 * @param isKeyLookup whether the filter allows only a short list of whole keys
 */
public record ScanPlan(List<TabletScan> scans, long tabletsTotal, boolean isKeyLookup) {
  /** Plans a scan of some of the snapshot's columns. */
  public static ScanPlan of(
      StoredTable table, Snapshot snapshot, List<Column> columns, Filter filter) {
    Condition condition = table.explained(() -> Condition.bind(filter, snapshot.schema()));
    List<Column> keyColumns = snapshot.schema().keyColumns();
    KeyRanges keys = KeyRanges.of(keyColumns, condition);
    List<TabletScan> scans = new ArrayList<>();
    for (TabletId id : TabletPruner.prune(snapshot.shape(), condition)) {
      List<TabletScan.Piece> pieces =
          snapshot.tablet(id).rowSets().stream()
              .filter(rowSet -> keys.overlaps(rowSet.minKey(), rowSet.maxKey()))
              .map(TabletScan.Piece::whole)
              .toList();
      if (!pieces.isEmpty()) {
        scans.add(new TabletScan(table.files(), id, pieces, columns, keyColumns, condition));
      }
    }
    return new ScanPlan(
        List.copyOf(scans), snapshot.layout().tabletCount(), keys.points().isPresent());
  }

  /** Reads every tablet here, one after another. */
  public BatchReader open() {
    return scans.isEmpty()
        ? new ChainedRows(List.of(), List.of())
        : new ChainedRows(sources(), scans.get(0).columns());
  }

  /** Reads every tablet here, as one stream in key order. */
  public BatchReader openInKeyOrder() {
    return scans.isEmpty()
        ? open()
        : new MergedRows(sources(), scans.get(0).columns(), scans.get(0).keyColumns());
  }

  private List<FileRows> sources() {
    return scans.stream().flatMap(scan -> scan.sources().stream()).toList();
  }
}
