package dev.nyala.backup.take;

import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.BatchReader;
import java.util.List;

/** Stores the live rows of a tablet, or of a split of one: a file for each row set. */
record AllRowsTask(PartWriter.Target target, TabletScan scan) implements Task<PartWriter.Parts> {
  @Override
  public PartWriter.Parts call() {
    try (PartWriter writer = new PartWriter(target, scan.tablet())) {
      for (TabletScan.Piece piece : scan.pieces()) {
        if (piece.to() - piece.from() == piece.rowSet().rows()
            && piece.rowSet().deaths().count() == 0) {
          writer.copy(scan.files().slice(piece.rowSet()));
        } else {
          rewrite(piece, writer);
        }
      }
      return writer.finish();
    }
  }

  private void rewrite(TabletScan.Piece piece, PartWriter writer) {
    try (BatchReader rows = scan.withPieces(List.of(piece)).open()) {
      writer.write(rows::next);
    }
  }

  @Override
  public long bytes() {
    return scan.bytes();
  }

  @Override
  public List<String> preferredHosts() {
    return scan.hosts();
  }
}
