package dev.nyala.internal.upkeep;

import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Chooses which of a tablet's row sets to merge: five of a size, or one that is a third dead. */
final class CompactionPolicy {
  private static final int FAN_IN = 5;

  /** All below this size count as one size. */
  private static final long SMALLEST_TIER_BYTES = 16 << 10;

  /** Rewriting this much again would not make scans any faster. */
  private static final long FULL_BYTES = TabletWriter.MAX_FILE_BYTES / 2;

  /** One commit's files count as one, so a load is not written twice, unless there are more. */
  private static final int MAX_FILES_PER_UNIT = 32;

  private CompactionPolicy() {}

  /** The row sets to merge into one; none if the tablet is fine. */
  static List<RowSet> pick(Tablet tablet) {
    SortedMap<Integer, List<List<RowSet>>> tiers = new TreeMap<>();
    for (List<RowSet> unit : units(tablet)) {
      if (liveBytes(unit) < FULL_BYTES) {
        tiers.computeIfAbsent(tier(liveBytes(unit)), tier -> new ArrayList<>()).add(unit);
      }
    }
    List<RowSet> picked = new ArrayList<>();
    tiers.forEach(
        (tier, units) -> {
          // What is picked so far may fill this tier, and is better merged now than twice.
          int arriving = !picked.isEmpty() && tier(liveBytes(picked)) == tier ? 1 : 0;
          if (units.size() + arriving >= FAN_IN) {
            units.stream()
                .limit(MAX_FILES_PER_UNIT)
                .takeWhile(unit -> liveBytes(picked) < FAN_IN * FULL_BYTES)
                .forEach(picked::addAll);
          }
        });
    if (picked.isEmpty()) {
      tablet.rowSets().stream()
          .filter(
              rowSet ->
                  rowSet.bytes() >= SMALLEST_TIER_BYTES
                      && 3L * rowSet.deaths().count() >= rowSet.rows())
          .takeWhile(rowSet -> liveBytes(picked) < 2 * FULL_BYTES)
          .forEach(picked::add);
    }
    return picked;
  }

  /** Every row set, unless the tablet has no dead rows and its files are as few as can be. */
  static List<RowSet> pickAll(Tablet tablet) {
    List<RowSet> rowSets = tablet.rowSets();
    boolean isTidy =
        rowSets.stream().allMatch(rowSet -> rowSet.deaths().count() == 0)
            && rowSets.stream()
                    .filter(
                        rowSet ->
                            rowSet.bytes() < FULL_BYTES
                                && rowSet.rows() < TabletWriter.MAX_FILE_ROWS)
                    .count()
                <= 1;
    return isTidy ? List.of() : rowSets;
  }

  static long liveBytes(List<RowSet> rowSets) {
    return rowSets.stream().mapToLong(RowSet::liveBytes).sum();
  }

  private static List<List<RowSet>> units(Tablet tablet) {
    List<List<RowSet>> units = new ArrayList<>();
    for (List<RowSet> commit :
        tablet.rowSets().stream()
            .collect(Collectors.groupingBy(RowSet::addedIn, TreeMap::new, Collectors.toList()))
            .values()) {
      if (commit.size() > MAX_FILES_PER_UNIT) {
        commit.forEach(rowSet -> units.add(List.of(rowSet)));
      } else {
        units.add(commit);
      }
    }
    return units;
  }

  private static int tier(long bytes) {
    int tier = 0;
    for (long bound = SMALLEST_TIER_BYTES; bound <= bytes; bound *= FAN_IN) {
      tier++;
    }
    return tier;
  }
}
