package dev.nyala.internal.repartition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.RangeSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Splits, merges, rehashes and balances ranges. Each is one commit, and writers carry on meanwhile.
 */
public final class Repartition {
  private Repartition() {}

  /** Starts a new range at each bound, given as values of the range columns. */
  public static Snapshot split(StoredTable table, List<List<Object>> bounds, TaskRunner runner) {
    return run(table, "split ranges", runner, snapshot -> planSplit(snapshot.shape(), bounds));
  }

  /**
   * Makes one range of those within the bounds, gaps included. It has the spec's hash levels, if
   * any.
   */
  public static Snapshot merge(StoredTable table, RangeSpec bounds, TaskRunner runner) {
    return run(table, "merge ranges", runner, snapshot -> planMerge(snapshot.shape(), bounds));
  }

  /** Gives the range with these bounds the spec's hash levels, or the table's if it has none. */
  public static Snapshot rehash(StoredTable table, RangeSpec spec, TaskRunner runner) {
    return run(
        table,
        "rehash range",
        runner,
        snapshot -> {
          Range range = new Partitioning(snapshot.definition()).range(spec);
          Layout.Entry entry = exactly(snapshot.shape(), range);
          return new Relayout.Plan(
              entry.range().equals(range) ? List.of() : List.of(entry), List.of(range));
        });
  }

  /** Moves the bounds so that each tablet holds about that many rows. Gaps between ranges stay. */
  public static Snapshot balance(StoredTable table, long targetRows, TaskRunner runner) {
    return run(
        table,
        "balance ranges",
        runner,
        snapshot -> new Balancer(table, snapshot, targetRows).plan(runner));
  }

  private static Snapshot run(
      StoredTable table,
      String operation,
      TaskRunner runner,
      Function<Snapshot, Relayout.Plan> planner) {
    return table.rewrite(
        begin ->
            new Relayout(table, begin, table.explained(() -> planner.apply(begin)), runner)
                .commit(operation));
  }

  static Layout.Entry exactly(TableShape shape, Range bounds) {
    return shape
        .layout()
        .covering(bounds.lower())
        .filter(entry -> entry.range().hasBoundsOf(bounds))
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "There is no range %s. Give the exact bounds of one that SHOW RANGE PARTITIONS lists."
                        .formatted(RangeText.sql(shape.definition(), bounds))));
  }

  private static Relayout.Plan planSplit(TableShape shape, List<List<Object>> bounds) {
    Map<Layout.Entry, SortedSet<Bytes>> cuts = new LinkedHashMap<>();
    for (List<Object> values : bounds) {
      Bytes key = new Partitioning(shape.definition()).key(values);
      Layout.Entry entry =
          shape
              .layout()
              .covering(key)
              .orElseThrow(
                  () ->
                      new InvalidInputException(
                          "No range holds %s, so there is none to split there. Add a range instead."
                              .formatted(values)));
      if (entry.range().lower().equals(key)) {
        throw new InvalidInputException(
            "The range %s already starts at %s. Split at a value inside it."
                .formatted(RangeText.sql(shape.definition(), entry.range()), values));
      }
      cuts.computeIfAbsent(entry, first -> new TreeSet<>()).add(key);
    }
    return new Relayout.Plan(
        List.copyOf(cuts.keySet()),
        cuts.entrySet().stream()
            .flatMap(each -> cut(each.getKey().range(), each.getValue()).stream())
            .toList());
  }

  /** The pieces of a range between ascending keys inside it. */
  static List<Range> cut(Range range, Collection<Bytes> keys) {
    List<Range> pieces = new ArrayList<>();
    Bytes lower = range.lower();
    for (Bytes key : keys) {
      pieces.add(new Range(lower, key, range.hash()));
      lower = key;
    }
    pieces.add(new Range(lower, range.upper(), range.hash()));
    return pieces;
  }

  private static Relayout.Plan planMerge(TableShape shape, RangeSpec bounds) {
    Range whole = new Partitioning(shape.definition()).range(bounds);
    List<Layout.Entry> inside = shape.layout().overlapping(whole.lower(), whole.upper());
    String text = RangeText.sql(shape.definition(), whole);
    if (inside.isEmpty()) {
      throw new InvalidInputException(
          "No range lies within %s. Give bounds that enclose the ranges to merge.".formatted(text));
    }
    for (Layout.Entry entry : inside) {
      if (!whole.encloses(entry.range())) {
        throw new InvalidInputException(
            "The range %s reaches outside %s. Give bounds that enclose whole ranges, or split it first."
                .formatted(RangeText.sql(shape.definition(), entry.range()), text));
      }
    }
    boolean keepsHash =
        bounds.hash().isEmpty()
            && inside.stream().map(entry -> entry.range().hash()).distinct().count() == 1;
    return new Relayout.Plan(
        inside,
        List.of(
            keepsHash
                ? new Range(whole.lower(), whole.upper(), inside.get(0).range().hash())
                : whole));
  }
}
