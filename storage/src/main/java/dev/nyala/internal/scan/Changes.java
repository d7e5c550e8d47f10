package dev.nyala.internal.scan;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans the reading of a table's net changes between two versions. */
public final class Changes {
  private record Side(Snapshot snapshot, List<Layout.Entry> ranges) {
    List<RowSet> rowSets(Predicate<TabletId> wanted) {
      return ranges.stream()
          .flatMap(range -> snapshot.tablets(range.id()).stream())
          .filter(tablet -> wanted.test(tablet.id()))
          .flatMap(tablet -> tablet.rowSets().stream())
          .toList();
    }
  }

  private Changes() {}

  /**
   * One scan for each tablet that changed. No key is in two scans: tablets that share keys across a
   * change of ranges are read together.
   *
   * @param columns columns of the later snapshot
   */
  public static List<ChangeScan> between(
      StoredTable table, Snapshot before, Snapshot after, List<Column> columns) {
    if (before.version() > after.version()) {
      throw new InvalidInputException(
          "Table '%s' has no changes after version %d up to version %d. Give the earlier version first."
              .formatted(table.name(), before.version(), after.version()));
    }
    if (before.generation() != after.generation()) {
      throw new InvalidInputException(
          ("Table '%s' was replaced at version %d, so changes after version %d cannot be traced."
                  + " Read the whole table again, then the changes after that.")
              .formatted(table.name(), after.generation(), before.version()));
    }
    List<ChangeScan> scans = new ArrayList<>();
    for (List<Layout.Entry> group : overlappingRanges(before.layout(), after.layout())) {
      Side earlier = side(before, group);
      Side later = side(after, group);
      for (Predicate<TabletId> part : parts(group, earlier, later)) {
        ChangeScan scan =
            new ChangeScan(
                table.files(),
                before.schema(),
                earlier.rowSets(part),
                after.schema(),
                later.rowSets(part),
                columns);
        if (!scan.isEmpty()) {
          scans.add(scan);
        }
      }
    }
    return scans;
  }

  private static Side side(Snapshot snapshot, List<Layout.Entry> group) {
    return new Side(
        snapshot,
        group.stream().filter(range -> snapshot.layout().find(range.id()).isPresent()).toList());
  }

  /** Ranges that hash alike keep each key in its bucket, so their buckets can be read apart. */
  private static List<Predicate<TabletId>> parts(
      List<Layout.Entry> group, Side earlier, Side later) {
    if (group.stream().map(entry -> entry.range().hash()).distinct().count() > 1) {
      return List.of(id -> true);
    }
    return Stream.of(earlier, later)
        .flatMap(
            side ->
                side.ranges().stream()
                    .flatMap(range -> side.snapshot().tablets(range.id()).stream()))
        .map(tablet -> tablet.id().bucket())
        .distinct()
        .sorted()
        .<Predicate<TabletId>>map(bucket -> id -> id.bucket() == bucket)
        .toList();
  }

  /** The ranges of both layouts, in groups that share no key with each other. */
  private static List<List<Layout.Entry>> overlappingRanges(Layout before, Layout after) {
    List<Layout.Entry> all =
        Stream.concat(
                before.entries().stream(),
                after.entries().stream().filter(entry -> before.find(entry.id()).isEmpty()))
            .sorted(Comparator.comparing(entry -> entry.range().lower()))
            .toList();
    List<List<Layout.Entry>> groups = new ArrayList<>();
    Bytes reach = Bytes.EMPTY;
    for (Layout.Entry entry : all) {
      Bytes upper = entry.range().upper();
      if (groups.isEmpty() || (!reach.isEmpty() && reach.compareTo(entry.range().lower()) <= 0)) {
        groups.add(new ArrayList<>());
        reach = upper;
      } else if (!reach.isEmpty() && (upper.isEmpty() || reach.compareTo(upper) < 0)) {
        reach = upper;
      }
      groups.get(groups.size() - 1).add(entry);
    }
    return groups;
  }
}
