package dev.nyala.cli;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.partition.Router;
import dev.nyala.internal.scan.MergedRows;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * Checks that a tablet's files are intact, and that each of its keys is live once and belongs
 * there.
 */
record TabletCheck(TableFiles files, TableShape shape, Tablet tablet)
    implements Task<TabletCheck.Findings> {
  record Findings(List<String> faults) implements Serializable {}

  @Override
  public Findings call() {
    List<String> faults =
        tablet.rowSets().stream()
            .flatMap(rowSet -> fault(() -> checkFile(rowSet)).stream())
            .toList();
    return new Findings(faults.isEmpty() ? fault(this::checkKeys).stream().toList() : faults);
  }

  private Optional<String> fault(Runnable check) {
    try {
      check.run();
      return Optional.empty();
    } catch (NyalaException e) {
      return Optional.of("Tablet %s: %s".formatted(tablet.id(), e.getMessage()));
    }
  }

  private void checkFile(RowSet rowSet) {
    try (ParquetFile file = ParquetFile.openUncached(files.slice(rowSet))) {
      file.verify();
      if (file.summary().rows() != rowSet.rows()
          || files.dead(rowSet).getCardinality() != rowSet.deaths().count()) {
        throw new DamagedFileException(
            files.directory().describe(rowSet.file()),
            "does not have the rows that the log records",
            null);
      }
    }
  }

  private void checkKeys() {
    List<Column> keyColumns = shape.schema().keyColumns();
    KeyCodec codec = new KeyCodec(keyColumns);
    Router router = new Router(shape);
    Slot slot = shape.layout().slotOf(tablet.id());
    BytesVector keys = new BytesVector(0);
    try (BatchReader rows = MergedRows.live(files, tablet.rowSets(), keyColumns, shape.schema())) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        // The last key of the batch before goes first, so that order is checked across batches.
        BytesVector previous = keys;
        keys = new BytesVector(batch.size() + 1);
        if (previous.size() > 0) {
          keys.append(previous, previous.size() - 1);
        }
        codec.encode(batch, keys);
        checkOrder(keys, codec);
        checkPlacement(batch, router, slot, codec);
      }
    }
  }

  private static void checkOrder(BytesVector keys, KeyCodec codec) {
    for (int row = 1; row < keys.size(); row++) {
      if (keys.compare(row - 1, keys, row) >= 0) {
        throw broken(codec.describe(keys.get(row)), "is live twice, or out of order");
      }
    }
  }

  private static void checkPlacement(Batch keys, Router router, Slot slot, KeyCodec codec) {
    int[] slots = router.route(keys);
    for (int row = 0; row < slots.length; row++) {
      if (slots[row] == Router.UNCOVERED || !router.slots().get(slots[row]).equals(slot)) {
        BytesVector encoded = new BytesVector(keys.size());
        codec.encode(keys, encoded);
        throw broken(codec.describe(encoded.get(row)), "belongs in another tablet");
      }
    }
  }

  private static NyalaException broken(String key, String problem) {
    return new NyalaException(
        "The key %s %s. Roll the table back, or restore it from a backup.".formatted(key, problem));
  }
}
