package dev.nyala.internal.scan;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of one tablet, or of a part of it, that meet a condition. It holds all that a task
 * needs.
 *
 * @param pieces the row sets that may hold such rows
 */
public record TabletScan(
    TableFiles files,
    TabletId tablet,
    List<Piece> pieces,
    List<Column> columns,
    List<Column> keyColumns,
    Condition condition)
    implements Serializable {

  /** The positions of a row set from one up to, but not including, another. */
  public record Piece(RowSet rowSet, int from, int to) implements Serializable {
    static Piece whole(RowSet rowSet) {
      return new Piece(rowSet, 0, rowSet.rows());
    }

    private boolean isWhole() {
      return to - from == rowSet.rows();
    }

    private long share(long total) {
      return isWhole() ? total : Math.round((double) total * (to - from) / rowSet.rows());
    }
  }

  /** Batches of the scan's columns. */
  public interface Reader extends BatchReader {
    long bytesRead();
  }

  /** The live rows before the condition; an estimate if row sets were split. */
  public long rows() {
    return pieces.stream().mapToLong(piece -> piece.share(piece.rowSet().liveRows())).sum();
  }

  /** The size on disk of all columns. */
  public long bytes() {
    return pieces.stream().mapToLong(piece -> piece.share(piece.rowSet().bytes())).sum();
  }

  public List<String> hosts() {
    return Tablet.hostsOf(pieces.stream().map(Piece::rowSet).toList());
  }

  /** Reads one file after another, which is the fastest way. */
  public Reader open() {
    List<FileRows> sources = sources();
    return new Counting(sources, new ChainedRows(sources, columns));
  }

  public Reader openInKeyOrder() {
    List<FileRows> sources = sources();
    return new Counting(
        sources,
        sources.size() == 1
            ? new ChainedRows(sources, columns)
            : new MergedRows(sources, columns, keyColumns));
  }

  /** Scans of about that many bytes each that together read what this one reads. */
  public List<TabletScan> split(long splitBytes) {
    List<TabletScan> splits = new ArrayList<>();
    List<Piece> taken = new ArrayList<>();
    long room = splitBytes;
    for (Piece piece : pieces) {
      double rowBytes = (double) piece.rowSet().bytes() / piece.rowSet().rows();
      int from = piece.from();
      while (from < piece.to()) {
        int rows = (int) Math.min(piece.to() - from, Math.ceil(room / rowBytes));
        taken.add(new Piece(piece.rowSet(), from, from + rows));
        from += rows;
        room -= (long) Math.ceil(rows * rowBytes);
        if (room <= 0) {
          splits.add(withPieces(taken));
          taken.clear();
          room = splitBytes;
        }
      }
    }
    if (!taken.isEmpty()) {
      splits.add(withPieces(taken));
    }
    return splits;
  }

  public TabletScan withPieces(List<Piece> some) {
    return new TabletScan(files, tablet, List.copyOf(some), columns, keyColumns, condition);
  }

  List<FileRows> sources() {
    return pieces.stream()
        .map(piece -> FileRows.of(files, piece.rowSet(), condition, () -> skipped(piece)))
        .toList();
  }

  private RoaringBitmap skipped(Piece piece) {
    RoaringBitmap dead = files.dead(piece.rowSet());
    if (piece.isWhole()) {
      return dead;
    }
    RoaringBitmap skipped = dead.clone();
    skipped.add(0L, piece.from());
    skipped.add((long) piece.to(), piece.rowSet().rows());
    return skipped;
  }

  private record Counting(List<FileRows> sources, BatchReader rows) implements Reader {
    @Override
    public @Nullable Batch next() {
      return rows.next();
    }

    @Override
    public long bytesRead() {
      return sources.stream().mapToLong(FileRows::bytesRead).sum();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
