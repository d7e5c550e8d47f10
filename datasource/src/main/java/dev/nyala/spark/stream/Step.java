package dev.nyala.spark.stream;

import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.table.RowSet;
import dev.nyala.spark.read.TabletPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.connector.read.InputPartition;

/**
 * The rows between two versions, laid end to end so that micro-batches can share them out. The
 * order and the positions follow from the two versions alone, and so are the same after a restart.
 */
record Step(List<Part> parts) {
  /** Rows that lie together. */
  sealed interface Part {
    /** At least one. */
    long rows();
  }

  /** A file of the first snapshot, dead rows included. It can be cut anywhere. */
  record FileRows(TabletScan tablet, RowSet rowSet) implements Part {
    @Override
    public long rows() {
      return rowSet.rows();
    }
  }

  /** A tablet's changes, which cannot be cut, since only reading them tells how many there are. */
  record TabletChanges(ChangeScan scan) implements Part {
    @Override
    public long rows() {
      return Math.max(
          1,
          Math.max(
              liveOnlyIn(scan.after(), scan.before()), liveOnlyIn(scan.before(), scan.after())));
    }

    private static long liveOnlyIn(List<RowSet> side, List<RowSet> other) {
      return side.stream()
          .mapToLong(
              rowSet ->
                  rowSet.liveRows()
                      - other.stream().filter(rowSet::isSameAs).mapToLong(RowSet::liveRows).sum())
          .filter(rows -> rows > 0)
          .sum();
    }
  }

  static Step snapshot(ScanPlan plan) {
    return new Step(
        plan.scans().stream()
            .<Part>flatMap(
                tablet ->
                    tablet.pieces().stream().map(piece -> new FileRows(tablet, piece.rowSet())))
            .toList());
  }

  static Step changes(List<ChangeScan> scans) {
    return new Step(scans.stream().<Part>map(TabletChanges::new).toList());
  }

  long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  /** Where a batch of at most that many rows ends. It takes at least one part or a piece of one. */
  long advance(long done, long maxRows) {
    long limit = done + Math.min(maxRows, rows() - done);
    long start = 0;
    for (Part part : parts) {
      long end = start + part.rows();
      if (start < limit && limit < end && part instanceof TabletChanges) {
        return start > done ? start : end;
      }
      start = end;
    }
    return limit;
  }

  /** The input of a batch that lies between two positions. */
  InputPartition[] partitions(
      long from, long to, Function<ChangeScan, InputPartition> readChanges) {
    List<InputPartition> partitions = new ArrayList<>();
    long start = 0;
    for (Part part : parts) {
      long first = Math.max(from - start, 0);
      long end = Math.min(to - start, part.rows());
      if (first < end) {
        partitions.add(
            part instanceof FileRows file
                ? piece(file, (int) first, (int) end)
                : readChanges.apply(((TabletChanges) part).scan()));
      }
      start += part.rows();
    }
    return partitions.toArray(InputPartition[]::new);
  }

  private static InputPartition piece(FileRows file, int from, int to) {
    return new TabletPartition(
        file.tablet().withPieces(List.of(new TabletScan.Piece(file.rowSet(), from, to))));
  }
}
