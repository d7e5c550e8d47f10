package dev.nyala.backup.restore;

import dev.nyala.backup.format.PartFile;
import dev.nyala.backup.format.RowAction;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.LiveKeys;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Brings one tablet to the end of a chain: adopts the files that hold it in full as row sets, marks
 * the rows dead that later backups changed, and writes their new values as new row sets.
 *
 * @param start what the tablet holds before
 */
record RebuildTask(
    TabletWriter.Destination destination,
    Slot slot,
    Schema schema,
    Tablet start,
    TabletHistory history)
    implements Task<RebuildTask.Rebuilt> {
  /** The tablet's new contents, and the files that were made for it. */
  record Rebuilt(Tablet tablet, List<String> created) implements Serializable {}

  @Override
  public Rebuilt call() {
    List<String> created = new ArrayList<>();
    try {
      List<RowSet> rowSets = new ArrayList<>(start.rowSets());
      history.rows().forEach(part -> rowSets.add(adopt(part, created)));
      history.changes().forEach(part -> part.file().verify(part.directory()));
      List<RowSet> current = rowSets;
      for (List<StoredPart> group : NewestRows.groups(history.changes(), schema.columns())) {
        current = applyChanges(group, current, created);
      }
      return new Rebuilt(start.withRowSets(current), created);
    } catch (RuntimeException e) {
      destination.files().discard(created);
      throw e;
    }
  }

  private RowSet adopt(StoredPart part, List<String> created) {
    FileStore directory = destination.files().directory();
    String path = destination.newFile("parquet");
    created.add(path);
    PartFile file = part.file();
    try (Output output = directory.create(path, destination.placement(slot))) {
      file.copy(part.directory(), output);
      output.finish();
    }
    return RowSet.fresh(
        path, file.bytes(), file.rows(), file.minKey(), file.maxKey(), directory.hosts(path));
  }

  private List<RowSet> applyChanges(
      List<StoredPart> newestFirst, List<RowSet> rowSets, List<String> created) {
    List<RoaringBitmap> replaced = rowSets.stream().map(rowSet -> new RoaringBitmap()).toList();
    try (TabletWriter writer = new TabletWriter(destination, slot);
        LiveKeys live = new LiveKeys(destination.files(), rowSets, schema.keyColumns());
        BatchReader changes = NewestRows.of(newestFirst, schema.columns(), schema.keyColumns())) {
      TabletWriter.Rows upserts = writer.rows(schema.columns(), schema.keyIds());
      KeyCodec codec = new KeyCodec(schema.keyColumns());
      int[] keyPlaces = Columns.places(schema.keyColumns(), schema.columns());
      BytesVector keys = new BytesVector(0);
      Batch kept = Batch.of(schema.columns(), 0);
      for (Batch batch = changes.next(); batch != null; batch = changes.next()) {
        keys.clear();
        codec.encode(batch.select(keyPlaces), keys);
        markReplaced(live, keys, replaced);
        writeUpserts(batch, kept, upserts);
      }
      List<RowSet> result = new ArrayList<>();
      for (int i = 0; i < rowSets.size(); i++) {
        result.add(writer.kill(rowSets.get(i), replaced.get(i)));
      }
      result.addAll(upserts.finish());
      created.addAll(writer.finish());
      return result.stream().filter(rowSet -> rowSet.liveRows() > 0).toList();
    }
  }

  private static void markReplaced(LiveKeys live, BytesVector keys, List<RoaringBitmap> replaced) {
    live.find(keys);
    for (int key = 0; key < keys.size(); key++) {
      if (live.rowSet(key) != LiveKeys.NOWHERE) {
        replaced.get(live.rowSet(key)).add(live.position(key));
      }
    }
  }

  private static void writeUpserts(Batch changes, Batch kept, TabletWriter.Rows upserts) {
    LongVector actions = (LongVector) changes.vector(changes.width() - 1);
    int[] rows =
        IntStream.range(0, changes.size())
            .filter(row -> actions.get(row) == RowAction.UPSERT)
            .toArray();
    if (rows.length > 0) {
      kept.clear();
      kept.appendRows(changes, rows, 0, rows.length);
      upserts.write(kept);
    }
  }

  @Override
  public long bytes() {
    return start.bytes()
        + Stream.concat(history.rows().stream(), history.changes().stream())
            .mapToLong(part -> part.file().bytes())
            .sum();
  }

  @Override
  public List<String> preferredHosts() {
    return start.hosts();
  }
}
