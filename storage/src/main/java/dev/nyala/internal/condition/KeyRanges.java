package dev.nyala.internal.condition;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The encoded keys of some key columns that rows which pass a condition may have. */
public final class KeyRanges {
  /** How many whole keys still count as a lookup. */
  private static final int MAX_POINTS = 1024;

  /** How many values of leading columns are followed one by one into the next column. */
  private static final int MAX_PREFIXES = 64;

  private final List<Column> columns;
  private final KeyCodec codec;
  private final List<Box> boxes;
  private final Intervals keys;

  private KeyRanges(List<Column> columns, List<Box> boxes) {
    this.columns = columns;
    this.codec = new KeyCodec(columns);
    this.boxes = boxes;
    List<Intervals.Span> spans = new ArrayList<>();
    boxes.forEach(box -> addSpans(box, Bytes.EMPTY, 0, MAX_PREFIXES, spans));
    this.keys = Intervals.of(spans);
  }

  public static KeyRanges of(List<Column> columns, Condition condition) {
    return new KeyRanges(
        columns, Box.covering(condition, columns.stream().map(Column::id).toList()));
  }

  public static KeyRanges of(List<Column> columns, Box box) {
    return new KeyRanges(columns, List.of(box));
  }

  public List<Intervals.Span> spans() {
    return keys.spans();
  }

  /** Whether any lies from min to max, inclusive. */
  public boolean overlaps(Bytes min, Bytes max) {
    int low = keys.rank(min);
    return (low & 1) == 1 || low != keys.rank(max);
  }

  /** The keys in order, if they are few. */
  public Optional<List<Bytes>> points() {
    SortedSet<Bytes> points = new TreeSet<>();
    for (Box box : boxes) {
      Optional<List<Bytes>> some = box.points(columns, MAX_POINTS - points.size());
      if (some.isEmpty()) {
        return Optional.empty();
      }
      points.addAll(some.get());
    }
    return Optional.of(List.copyOf(points));
  }

  private void addSpans(Box box, Bytes prefix, int column, int budget, List<Intervals.Span> spans) {
    if (columns.isEmpty()) {
      spans.add(new Intervals.Span(Bytes.EMPTY, null));
      return;
    }
    ValueSet values = box.values(columns.get(column));
    Optional<List<Bytes>> points =
        column + 1 < columns.size() ? values.points(budget) : Optional.empty();
    if (points.isPresent()) {
      for (Bytes point : points.get()) {
        addSpans(
            box,
            codec.extend(prefix, column, point),
            column + 1,
            budget / points.get().size(),
            spans);
      }
      return;
    }
    for (Intervals.Span span : values.intervals().spans()) {
      spans.add(
          new Intervals.Span(
              lowest(box, prefix, column, span.from()), above(box, prefix, column, span.to())));
    }
  }

  /** The lowest key in the box with this prefix and this next value. */
  private Bytes lowest(Box box, Bytes prefix, int column, Bytes value) {
    Bytes key = codec.extend(prefix, column, value);
    int next = column + 1;
    return next == columns.size()
        ? key
        : lowest(box, key, next, box.values(columns.get(next)).intervals().cuts().get(0));
  }

  /**
   * A key above all in the box with this prefix and a next value below the bound; null for none.
   */
  private @Nullable Bytes above(Box box, Bytes prefix, int column, @Nullable Bytes bound) {
    if (bound == null) {
      return KeyPart.afterPrefix(prefix);
    }
    Bytes highest = column + 1 < columns.size() ? codec.part(column).predecessor(bound) : null;
    if (highest == null) {
      return codec.extend(prefix, column, bound);
    }
    List<Intervals.Span> next = box.values(columns.get(column + 1)).intervals().spans();
    return above(
        box, codec.extend(prefix, column, highest), column + 1, next.get(next.size() - 1).to());
  }
}
