package dev.nyala.internal.upkeep;

import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.LiveKeys;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Marks dead, in copies of some row sets' rows, those that are no longer live in the originals.
 *
 * @param read the originals when they were copied
 * @param now those of them that the copies can still replace, as they are now
 * @param copies one tablet's share of the copies
 */
public record CatchUp(
    TabletWriter.Destination destination,
    Schema schema,
    Slot slot,
    List<RowSet> read,
    List<RowSet> now,
    List<RowSet> copies)
    implements Task<Rewritten> {

  /**
   * The present state of the row sets that were read and are still there with at least the same
   * deaths. One that is gone, or has rows back after a rollback, is not replaced: its copies die.
   */
  public static List<RowSet> replaceable(
      TableFiles files, List<RowSet> read, Function<RowSet, Optional<RowSet>> present) {
    return read.stream()
        .flatMap(
            then ->
                present
                    .apply(then)
                    .filter(now -> then.equals(now) || files.dead(now).contains(files.dead(then)))
                    .stream())
        .toList();
  }

  public boolean isNeeded() {
    return !new HashSet<>(now).containsAll(read);
  }

  @Override
  public Rewritten call() {
    List<Column> key = schema.keyColumns();
    KeyCodec codec = new KeyCodec(key);
    List<RoaringBitmap> dead = copies.stream().map(copy -> new RoaringBitmap()).toList();
    try (BatchReader died =
            new ChangeScan(destination.files(), schema, read, schema, now, key).open();
        LiveKeys live = new LiveKeys(destination.files(), copies, key);
        TabletWriter writer = new TabletWriter(destination, slot)) {
      for (Batch batch = died.next(); batch != null; batch = died.next()) {
        BytesVector keys = new BytesVector(batch.size());
        codec.encode(batch, keys);
        live.find(keys);
        for (int i = 0; i < keys.size(); i++) {
          if (live.rowSet(i) != LiveKeys.NOWHERE) {
            dead.get(live.rowSet(i)).add(live.position(i));
          }
        }
      }
      List<RowSet> caughtUp =
          IntStream.range(0, copies.size())
              .mapToObj(i -> writer.kill(copies.get(i), dead.get(i)))
              .toList();
      return new Rewritten(caughtUp, writer.finish());
    }
  }
}
