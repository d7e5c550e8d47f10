package dev.nyala.internal.table;

import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.schema.Schema;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** A table at one version. Immutable; versions share whatever did not change between them. */
public final class Snapshot {
  /** The state before a table's first commit. It has no shape. */
  static final Snapshot NOTHING =
      new Snapshot(
          -1,
          0,
          null,
          TreePMap.empty(),
          Status.NEW,
          Horizon.NEW,
          TreePMap.empty(),
          TreePMap.empty());

  private final long version;
  private final long commitMillis;
  final @Nullable TableShape shape;
  final TreePMap<TabletId, Tablet> tablets;
  final Status status;
  private final Horizon horizon;
  final TreePMap<String, Pin> pins;
  final TreePMap<String, Long> epochs;

  Snapshot(
      long version,
      long commitMillis,
      @Nullable TableShape shape,
      TreePMap<TabletId, Tablet> tablets,
      Status status,
      Horizon horizon,
      TreePMap<String, Pin> pins,
      TreePMap<String, Long> epochs) {
    this.version = version;
    this.commitMillis = commitMillis;
    this.shape = shape;
    this.tablets = tablets;
    this.status = status;
    this.horizon = horizon;
    this.pins = pins;
    this.epochs = epochs;
  }

  public long version() {
    return version;
  }

  public long commitMillis() {
    return commitMillis;
  }

  public TableShape shape() {
    return Objects.requireNonNull(shape, "The table has no commits");
  }

  public TableDefinition definition() {
    return shape().definition();
  }

  public Schema schema() {
    return definition().schema();
  }

  public Layout layout() {
    return shape == null ? Layout.EMPTY : shape.layout();
  }

  /** A tablet of the layout; most are empty and take no space. */
  public Tablet tablet(TabletId id) {
    Tablet tablet = tablets.get(id);
    return tablet == null ? Tablet.empty(id) : tablet;
  }

  /** The tablets that hold rows or have given out ids. */
  public Collection<Tablet> tablets() {
    return tablets.values();
  }

  /** As {@link #tablets()}, within one range. */
  public Collection<Tablet> tablets(long rangeId) {
    return tablets.subMap(new TabletId(rangeId, 0), new TabletId(rangeId + 1, 0)).values();
  }

  /** The names of the files that this version needs. */
  public Stream<String> files() {
    return tablets().stream().flatMap(Tablet::files);
  }

  public long liveRows() {
    return tablets().stream().mapToLong(Tablet::liveRows).sum();
  }

  /** The version that created or last replaced the table. Changes cannot be traced across it. */
  public long generation() {
    return status.generation();
  }

  public boolean isDropped() {
    return status.dropped();
  }

  public Horizon horizon() {
    return horizon;
  }

  /** The pins in name order, with those that have lapsed since the last clean-up. */
  public Collection<Pin> pins() {
    return pins.values();
  }

  public Optional<Pin> pin(String name) {
    return Optional.ofNullable(pins.get(name));
  }

  /** Whether, as of this snapshot, an earlier version can still be read. */
  public boolean keeps(long earlier) {
    return earlier >= horizon.oldestVersion()
        || pins().stream().anyMatch(pin -> pin.version() == earlier);
  }

  /** The last epoch that an application committed, if any. */
  public Optional<Long> epoch(String application) {
    return Optional.ofNullable(epochs.get(application));
  }
}
