package dev.nyala.internal.table;

import dev.nyala.internal.definition.DefinitionJson;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.schema.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns the difference between two snapshots into log actions. {@link ActionReader} is its inverse.
 */
final class ActionWriter {
  private final List<GenericRecord> actions = new ArrayList<>();

  private ActionWriter() {}

  /**
   * The actions that lead from one snapshot to the other, whose tablets differ only where listed.
   */
  static List<GenericRecord> between(
      Snapshot before, Snapshot after, Collection<TabletId> tablets) {
    ActionWriter writer = new ActionWriter();
    writer.shape(before, after);
    tablets.forEach(id -> writer.tablet(before.tablet(id), after.tablet(id)));
    writer.bookkeeping(before, after);
    return writer.actions;
  }

  private void shape(Snapshot before, Snapshot after) {
    if (before.shape == null || !before.definition().equals(after.definition())) {
      add("SetDefinition", DefinitionJson.write(after.definition()));
    }
    for (Layout.Entry entry : before.layout().notIn(after.layout())) {
      add("DropRange", entry.id());
    }
    Schema levelSchema = TableModel.action("AddRange").getField("hash").schema().getElementType();
    for (Layout.Entry entry : after.layout().notIn(before.layout())) {
      Range range = entry.range();
      List<GenericRecord> levels =
          range.hash().stream()
              .map(level -> fill(levelSchema, level.columnIds(), level.buckets(), level.seed()))
              .toList();
      add("AddRange", entry.id(), buffer(range.lower()), buffer(range.upper()), levels);
    }
  }

  private void tablet(Tablet before, Tablet after) {
    long range = after.id().rangeId();
    int bucket = after.id().bucket();
    Function<RowSet, Optional<RowSet>> inBefore = RowSet.finder(before.rowSets());
    Function<RowSet, Optional<RowSet>> inAfter = RowSet.finder(after.rowSets());
    for (RowSet rowSet : before.rowSets()) {
      if (inAfter.apply(rowSet).isEmpty()) {
        add("RemoveRowSet", range, bucket, rowSet.file());
      }
    }
    for (RowSet rowSet : after.rowSets()) {
      Optional<RowSet> earlier = inBefore.apply(rowSet);
      if (earlier.isEmpty()) {
        add(
            "AddRowSet",
            range,
            bucket,
            rowSet.file(),
            rowSet.bytes(),
            rowSet.rows(),
            buffer(rowSet.minKey()),
            buffer(rowSet.maxKey()),
            rowSet.hosts(),
            rowSet.addedIn(),
            rowSet.hasRowVersions());
      }
      Deaths deaths = rowSet.deaths();
      if (!deaths.equals(earlier.map(RowSet::deaths).orElse(Deaths.NONE))) {
        add(
            "SetDeaths",
            range,
            bucket,
            rowSet.file(),
            deaths.count(),
            buffer(deaths.inline()),
            stored(deaths.stored()));
      }
    }
    if (before.lastAutoId() != after.lastAutoId()) {
      add("SetAutoId", range, bucket, after.lastAutoId());
    }
  }

  private static @Nullable GenericRecord stored(Deaths.@Nullable Stored stored) {
    if (stored == null) {
      return null;
    }
    Schema schema = TableModel.action("SetDeaths").getField("stored").schema().getTypes().get(1);
    return fill(schema, stored.file(), stored.offset(), stored.length(), stored.crc32c());
  }

  private void bookkeeping(Snapshot before, Snapshot after) {
    Status status = after.status;
    long nextRangeId = after.layout().nextRangeId();
    if (!status.equals(before.status) || nextRangeId != before.layout().nextRangeId()) {
      add(
          "SetStatus",
          status.generation(),
          status.columnsChangedIn(),
          status.retiredAutoId(),
          status.dropped(),
          nextRangeId);
    }
    Horizon horizon = after.horizon();
    if (!horizon.equals(before.horizon())) {
      add("SetHorizon", horizon.oldestVersion(), horizon.floor(), horizon.cleanedMillis());
    }
    for (Pin pin : before.pins()) {
      if (after.pin(pin.name()).isEmpty()) {
        add("ReleasePin", pin.name());
      }
    }
    for (Pin pin : after.pins()) {
      if (!before.pin(pin.name()).equals(Optional.of(pin))) {
        add("SetPin", pin.name(), pin.version(), pin.expiresMillis());
      }
    }
    after.epochs.forEach(
        (application, epoch) -> {
          if (!before.epoch(application).equals(Optional.of(epoch))) {
            add("SetEpoch", application, epoch);
          }
        });
  }

  /** Fields come in the order of the action's schema. */
  private void add(String action, @Nullable Object... fields) {
    actions.add(fill(TableModel.action(action), fields));
  }

  private static GenericRecord fill(Schema schema, @Nullable Object... fields) {
    GenericRecord filled = new GenericData.Record(schema);
    for (int i = 0; i < fields.length; i++) {
      filled.put(i, fields[i]);
    }
    return filled;
  }

  private static ByteBuffer buffer(Bytes bytes) {
    return ByteBuffer.wrap(bytes.toArray());
  }
}
