package dev.nyala.internal.partition;

import dev.nyala.internal.condition.Box;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.condition.Intervals;
import dev.nyala.internal.condition.KeyRanges;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Schema;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds the tablets that may hold rows which pass a condition. */
public final class TabletPruner {
  /** How many values of a hash level's columns are hashed before all buckets are taken instead. */
  private static final int MAX_HASHED_VALUES = 4096;

  private TabletPruner() {}

  /** The tablets in the order of their ranges, then buckets. */
  public static List<TabletId> prune(TableShape shape, Condition condition) {
    Map<Layout.Entry, BitSet> tablets =
        new TreeMap<>(Comparator.comparing(entry -> entry.range().lower()));
    for (Box box : Box.covering(condition, shape.schema().keyIds())) {
      Map<List<HashLevel>, BitSet> bucketsByHash = new HashMap<>();
      for (Intervals.Span span : KeyRanges.of(shape.definition().rangeColumns(), box).spans()) {
        for (Layout.Entry entry :
            shape
                .layout()
                .overlapping(span.from(), Objects.requireNonNullElse(span.to(), Bytes.EMPTY))) {
          BitSet buckets =
              bucketsByHash.computeIfAbsent(
                  entry.range().hash(), levels -> buckets(shape.schema(), levels, box));
          tablets.computeIfAbsent(entry, first -> new BitSet()).or(buckets);
        }
      }
    }
    return tablets.entrySet().stream()
        .flatMap(
            range ->
                range.getValue().stream()
                    .mapToObj(bucket -> new TabletId(range.getKey().id(), bucket)))
        .toList();
  }

  /** Tells the ranges whose bounds alone show that all of their rows pass. */
  public static Predicate<Range> passedWhole(TableShape shape, Condition condition) {
    List<Range> failing =
        KeyRanges.of(shape.definition().rangeColumns(), condition.complement()).spans().stream()
            .map(
                span ->
                    new Range(
                        span.from(), Objects.requireNonNullElse(span.to(), Bytes.EMPTY), List.of()))
            .toList();
    return range -> failing.stream().noneMatch(range::overlaps);
  }

  private static BitSet buckets(Schema schema, List<HashLevel> levels, Box box) {
    BitSet tablets = new BitSet();
    tablets.set(0);
    for (HashLevel level : levels) {
      BitSet buckets = new BitSet();
      box.points(level.columns(schema), MAX_HASHED_VALUES)
          .ifPresentOrElse(
              keys ->
                  keys.forEach(
                      key -> buckets.set(Buckets.of(level, key.toArray(), 0, key.length()))),
              () -> buckets.set(0, level.buckets()));
      BitSet deeper = new BitSet();
      tablets.stream()
          .forEach(
              tablet ->
                  buckets.stream()
                      .forEach(bucket -> deeper.set(tablet * level.buckets() + bucket)));
      tablets = deeper;
    }
    return tablets;
  }
}
