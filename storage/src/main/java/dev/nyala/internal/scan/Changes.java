package dev.nyala.internal.scan;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Plans the reading of a table's net changes between two versions. */
public final class Changes {
  private record Side(Snapshot snapshot, List<Layout.Entry> ranges) {
    Map<Integer, List<RowSet>> rowSetsBy(ToIntFunction<TabletId> part) {
      Map<Integer, List<RowSet>> parts = new HashMap<>();
      for (Layout.Entry range : ranges) {
        for (Tablet tablet : snapshot.tablets(range.id())) {
          parts
              .computeIfAbsent(part.applyAsInt(tablet.id()), first -> new ArrayList<>())
              .addAll(tablet.rowSets());
        }
      }
      return parts;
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
      // Ranges that hash alike keep each key in its bucket, so their buckets can be read apart.
      boolean hashAlike = group.stream().map(entry -> entry.range().hash()).distinct().count() == 1;
      ToIntFunction<TabletId> partOf = id -> hashAlike ? id.bucket() : 0;
      Map<Integer, List<RowSet>> earlier = side(before, group).rowSetsBy(partOf);
      Map<Integer, List<RowSet>> later = side(after, group).rowSetsBy(partOf);
      for (int part :
          Stream.concat(earlier.keySet().stream(), later.keySet().stream())
              .distinct()
              .sorted()
              .toList()) {
        ChangeScan scan =
            new ChangeScan(
                table.files(),
                before.schema(),
                earlier.getOrDefault(part, List.of()),
                after.schema(),
                later.getOrDefault(part, List.of()),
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

  /** The ranges of both layouts, in groups that share no key with each other. */
  private static List<List<Layout.Entry>> overlappingRanges(Layout before, Layout after) {
    List<Layout.Entry> all =
        Stream.concat(before.entries().stream(), after.notIn(before).stream())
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
