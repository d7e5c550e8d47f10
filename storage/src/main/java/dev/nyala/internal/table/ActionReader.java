package dev.nyala.internal.table;

import dev.nyala.internal.definition.DefinitionJson;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.schema.Bytes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Applies log actions to a snapshot. */
final class ActionReader {
  private @Nullable TableDefinition definition;
  private Layout layout;
  private TreePMap<TabletId, Tablet> tablets;

  /** The row sets of tablets being changed, by file. A checkpoint adds thousands to one tablet. */
  private final Map<TabletId, Map<String, RowSet>> changing = new HashMap<>();

  private Status status;
  private Horizon horizon;
  private TreePMap<String, Pin> pins;
  private TreePMap<String, Long> epochs;

  private ActionReader(Snapshot base) {
    definition = base.shape == null ? null : base.definition();
    layout = base.layout();
    tablets = base.tablets;
    status = base.status;
    horizon = base.horizon();
    pins = base.pins;
    epochs = base.epochs;
  }

  static Snapshot apply(Snapshot base, CommitInfo commit, List<GenericRecord> actions) {
    ActionReader next = new ActionReader(base);
    actions.forEach(next::apply);
    next.changing.forEach(
        (id, rowSets) -> next.put(next.tablet(id).withRowSets(List.copyOf(rowSets.values()))));
    TableShape shape =
        next.definition == null ? null : new TableShape(next.definition, next.layout);
    return new Snapshot(
        commit.version(),
        commit.timeMillis(),
        shape,
        next.tablets,
        next.status,
        next.horizon,
        next.pins,
        next.epochs);
  }

  /** The data or bitmap file that an action brings into the table, if any. */
  static Optional<String> addedFile(GenericRecord action) {
    return switch (action.getSchema().getName()) {
      case "AddRowSet" -> Optional.of(text(action, "file"));
      case "SetDeaths" -> Optional.ofNullable(deaths(action).stored()).map(Deaths.Stored::file);
      default -> Optional.empty();
    };
  }

  private void apply(GenericRecord action) {
    String name = action.getSchema().getName();
    switch (name) {
      case "SetDefinition" -> definition = DefinitionJson.read(text(action, "json"));
      case "SetStatus" -> setStatus(action);
      case "SetHorizon" ->
          horizon =
              new Horizon(
                  number(action, "oldestVersion"),
                  number(action, "floor"),
                  number(action, "cleanedMillis"));
      case "AddRange" ->
          layout = layout.with(new Layout.Entry(number(action, "range"), range(action)));
      case "DropRange" -> dropRange(number(action, "range"));
      case "AddRowSet" -> rowSets(action).put(text(action, "file"), rowSet(action));
      case "RemoveRowSet" -> rowSets(action).remove(text(action, "file"));
      case "SetDeaths" ->
          rowSets(action)
              .computeIfPresent(
                  text(action, "file"), (file, rowSet) -> rowSet.withDeaths(deaths(action)));
      case "SetAutoId" ->
          put(tablet(tabletId(action)).withLastAutoId(number(action, "lastAutoId")));
      case "SetPin" -> {
        Pin pin =
            new Pin(
                text(action, "name"), number(action, "version"), number(action, "expiresMillis"));
        pins = pins.plus(pin.name(), pin);
      }
      case "ReleasePin" -> pins = pins.minus(text(action, "name"));
      case "SetEpoch" -> epochs = epochs.plus(text(action, "application"), number(action, "epoch"));
      default -> throw new IllegalStateException("Unknown action " + name);
    }
  }

  private void setStatus(GenericRecord action) {
    status =
        new Status(
            number(action, "generation"),
            number(action, "columnsChangedIn"),
            number(action, "retiredAutoId"),
            (Boolean) action.get("dropped"));
    layout = layout.withNextRangeId(number(action, "nextRangeId"));
  }

  private void dropRange(long id) {
    layout = layout.without(id);
    changing.keySet().removeIf(tablet -> tablet.rangeId() == id);
    tablets =
        tablets.minusAll(tablets.subMap(new TabletId(id, 0), new TabletId(id + 1, 0)).keySet());
  }

  private Map<String, RowSet> rowSets(GenericRecord action) {
    return changing.computeIfAbsent(
        tabletId(action),
        id -> {
          Map<String, RowSet> byFile = new LinkedHashMap<>();
          tablet(id).rowSets().forEach(rowSet -> byFile.put(rowSet.file(), rowSet));
          return byFile;
        });
  }

  private static TabletId tabletId(GenericRecord action) {
    return new TabletId(number(action, "range"), integer(action, "bucket"));
  }

  private Tablet tablet(TabletId id) {
    return tablets.getOrDefault(id, Tablet.empty(id));
  }

  private void put(Tablet tablet) {
    boolean blank = tablet.equals(Tablet.empty(tablet.id()));
    tablets = blank ? tablets.minus(tablet.id()) : tablets.plus(tablet.id(), tablet);
  }

  private static Range range(GenericRecord action) {
    List<HashLevel> levels =
        items(action, "hash")
            .map(GenericRecord.class::cast)
            .map(
                level ->
                    new HashLevel(
                        items(level, "columnIds").map(Integer.class::cast).toList(),
                        integer(level, "buckets"),
                        integer(level, "seed")))
            .toList();
    return new Range(bytes(action, "lower"), bytes(action, "upper"), levels);
  }

  private static RowSet rowSet(GenericRecord action) {
    return new RowSet(
        text(action, "file"),
        number(action, "bytes"),
        integer(action, "rows"),
        bytes(action, "minKey"),
        bytes(action, "maxKey"),
        items(action, "hosts").map(Object::toString).toList(),
        number(action, "addedIn"),
        (Boolean) action.get("hasRowVersions"),
        Deaths.NONE);
  }

  private static Deaths deaths(GenericRecord action) {
    Deaths.Stored stored =
        action.get("stored") instanceof GenericRecord at
            ? new Deaths.Stored(
                text(at, "file"),
                number(at, "offset"),
                integer(at, "length"),
                integer(at, "crc32c"))
            : null;
    return new Deaths(integer(action, "count"), bytes(action, "inline"), stored);
  }

  private static String text(GenericRecord action, String field) {
    return action.get(field).toString();
  }

  private static long number(GenericRecord action, String field) {
    return (Long) action.get(field);
  }

  private static int integer(GenericRecord action, String field) {
    return (Integer) action.get(field);
  }

  private static Stream<?> items(GenericRecord action, String field) {
    return ((List<?>) action.get(field)).stream();
  }

  private static Bytes bytes(GenericRecord action, String field) {
    ByteBuffer buffer = ((ByteBuffer) action.get(field)).duplicate();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return Bytes.of(bytes);
  }
}
