package dev.nyala.internal.definition;

import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** A table's ranges, which never overlap. Immutable; a change shares the rest with its base. */
public final class Layout implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Layout EMPTY = new Layout(TreePMap.empty(), TreePMap.empty(), 0, 0);

  /** A range of the table. An id always means the same bounds and hash levels. */
  public record Entry(long id, Range range) implements Serializable {
    public List<TabletId> tablets() {
      return IntStream.range(0, range.tabletCount())
          .mapToObj(bucket -> new TabletId(id, bucket))
          .toList();
    }
  }

  private final TreePMap<Bytes, Entry> byLower;
  private final TreePMap<Long, Entry> byId;
  private final long nextRangeId;
  private final long tabletCount;

  private Layout(
      TreePMap<Bytes, Entry> byLower,
      TreePMap<Long, Entry> byId,
      long nextRangeId,
      long tabletCount) {
    this.byLower = byLower;
    this.byId = byId;
    this.nextRangeId = nextRangeId;
    this.tabletCount = tabletCount;
  }

  /** In key order. */
  public Collection<Entry> entries() {
    return byLower.values();
  }

  public Optional<Entry> find(long rangeId) {
    return Optional.ofNullable(byId.get(rangeId));
  }

  /** The range that holds a key of the range columns. */
  public Optional<Entry> covering(Bytes key) {
    return floor(key).filter(entry -> entry.range().endsAfter(key));
  }

  /** The last range that starts at or below the key. */
  public Optional<Entry> floor(Bytes key) {
    return Optional.ofNullable(byLower.floorEntry(key)).map(Map.Entry::getValue);
  }

  /** The first range that starts above the key. */
  public Optional<Entry> higher(Bytes key) {
    return Optional.ofNullable(byLower.higherEntry(key)).map(Map.Entry::getValue);
  }

  /** The ranges that share a key with these bounds, in order. An empty bound is no bound. */
  public List<Entry> overlapping(Bytes lower, Bytes upper) {
    Bytes from = covering(lower).map(entry -> entry.range().lower()).orElse(lower);
    return List.copyOf(
        (upper.isEmpty() ? byLower.tailMap(from) : byLower.subMap(from, upper)).values());
  }

  /** The slot's tablet, if this layout has just that range. */
  public Optional<TabletId> tabletOf(Slot slot) {
    return Optional.ofNullable(byLower.get(slot.range().lower()))
        .filter(entry -> entry.range().equals(slot.range()))
        .map(entry -> new TabletId(entry.id(), slot.bucket()));
  }

  public Slot slotOf(TabletId tablet) {
    return new Slot(find(tablet.rangeId()).orElseThrow().range(), tablet.bucket());
  }

  /** With a range that overlaps none, under a new id. */
  public Layout with(Range range) {
    return with(new Entry(nextRangeId, range));
  }

  /** With a range that overlaps none. */
  public Layout with(Entry entry) {
    return new Layout(
        byLower.plus(entry.range().lower(), entry),
        byId.plus(entry.id(), entry),
        Math.max(nextRangeId, entry.id() + 1),
        tabletCount + entry.range().tabletCount());
  }

  public Layout without(long rangeId) {
    Range range = find(rangeId).orElseThrow().range();
    return new Layout(
        byLower.minus(range.lower()),
        byId.minus(rangeId),
        nextRangeId,
        tabletCount - range.tabletCount());
  }

  public long nextRangeId() {
    return nextRangeId;
  }

  /** Never lowers the counter. */
  public Layout withNextRangeId(long next) {
    return next <= nextRangeId ? this : new Layout(byLower, byId, next, tabletCount);
  }

  public long tabletCount() {
    return tabletCount;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Layout that
        && nextRangeId == that.nextRangeId
        && byId.equals(that.byId);
  }

  @Override
  public int hashCode() {
    return byId.hashCode();
  }

  /** The ranges whose ids the other layout lacks. */
  @SuppressWarnings("ReferenceEquality") // Most commits keep the layout, which can be large.
  public List<Entry> notIn(Layout other) {
    return this == other
        ? List.of()
        : entries().stream().filter(entry -> other.find(entry.id()).isEmpty()).toList();
  }
}
