package dev.nyala.internal.table;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** The next version of a table, in the making. A commit records how it differs from its base. */
public final class Edit {
  private final Snapshot base;
  private final Map<TabletId, Tablet> changedTablets = new LinkedHashMap<>();
  private final Map<String, String> summary = new LinkedHashMap<>();
  private @Nullable TableShape shape;
  private boolean replaced;
  private boolean dropped;
  private Horizon horizon;
  private TreePMap<String, Pin> pins;
  private TreePMap<String, Long> epochs;

  Edit(Snapshot base) {
    this.base = base;
    this.shape = base.shape;
    this.dropped = base.isDropped();
    this.horizon = base.horizon();
    this.pins = base.pins;
    this.epochs = base.epochs;
  }

  public Snapshot base() {
    return base;
  }

  /** The version that this edit will have, if it wins. */
  public long version() {
    return base.version() + 1;
  }

  /** Changes the definition or the ranges. A range that goes takes its tablets with it. */
  public void setShape(TableShape shape) {
    this.shape = shape;
  }

  /** Starts a new generation: the shape owes nothing to the one before. */
  public void replaceShape(TableShape shape) {
    this.shape = shape;
    this.replaced = true;
  }

  public Tablet tablet(TabletId id) {
    return changedTablets.getOrDefault(id, base.tablet(id));
  }

  /** Sets a tablet's contents. Row sets with no live row are left out. */
  public void setTablet(Tablet tablet) {
    changedTablets.put(
        tablet.id(),
        tablet.withRowSets(
            tablet.rowSets().stream()
                .filter(rowSet -> rowSet.liveRows() > 0)
                .map(rowSet -> rowSet.committedIn(version()))
                .toList()));
  }

  public void setDropped(boolean dropped) {
    this.dropped = dropped;
  }

  public void setHorizon(Horizon horizon) {
    this.horizon = horizon;
  }

  public void setPin(Pin pin) {
    pins = pins.plus(pin.name(), pin);
  }

  public void releasePin(String name) {
    pins = pins.minus(name);
  }

  public void setEpoch(String application, long epoch) {
    epochs = epochs.plus(application, epoch);
  }

  /** Adds a fact to the commit's line in the table's history. */
  public void note(String name, Object value) {
    summary.put(name, value.toString());
  }

  /** Whether committing it would change nothing. */
  public boolean isEmpty() {
    return changedTablets.values().stream()
            .allMatch(tablet -> tablet.equals(base.tablet(tablet.id())))
        && actions().isEmpty();
  }

  /** The files of the tablets that it sets. */
  Stream<String> files() {
    return changedTablets.values().stream().flatMap(Tablet::files);
  }

  Map<String, String> summary() {
    return summary;
  }

  List<GenericRecord> actions() {
    Snapshot next =
        new Snapshot(
            version(),
            0,
            shape,
            base.tablets.plusAll(changedTablets),
            status(),
            horizon,
            pins,
            epochs);
    return ActionWriter.between(base, next, changedTablets.keySet());
  }

  Status status() {
    TableShape next = Objects.requireNonNull(shape);
    boolean columnsChanged = replaced || !sameColumns(base.schema(), next.schema());
    long retiredAutoId = base.status.retiredAutoId();
    if (base.shape != null && base.schema().autoIncrementing()) {
      for (Layout.Entry gone : base.layout().notIn(next.layout())) {
        for (Tablet tablet : base.tablets(gone.id())) {
          retiredAutoId = Math.max(retiredAutoId, tablet.lastAutoId());
        }
      }
    }
    return new Status(
        replaced ? version() : base.generation(),
        columnsChanged ? version() : base.status.columnsChangedIn(),
        retiredAutoId,
        dropped);
  }

  private static boolean sameColumns(Schema before, Schema after) {
    return before.equals(after) || typesById(before).equals(typesById(after));
  }

  private static Map<Integer, ColumnType> typesById(Schema schema) {
    return schema.columns().stream().collect(Collectors.toMap(Column::id, Column::type));
  }
}
