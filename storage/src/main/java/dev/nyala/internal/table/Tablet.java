package dev.nyala.internal.table;

import dev.nyala.internal.definition.TabletId;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The contents of one hash bucket of one range. A key is live in at most one of its row sets.
 *
 * @param lastAutoId the highest auto-incrementing id that it has held
 */
public record Tablet(TabletId id, List<RowSet> rowSets, long lastAutoId) implements Serializable {
  public Tablet {
    rowSets = List.copyOf(rowSets);
  }

  public static Tablet empty(TabletId id) {
    return new Tablet(id, List.of(), 0);
  }

  public Tablet withRowSets(List<RowSet> rowSets) {
    return new Tablet(id, rowSets, lastAutoId);
  }

  public Tablet withLastAutoId(long lastAutoId) {
    return new Tablet(id, rowSets, lastAutoId);
  }

  public long liveRows() {
    return rowSets.stream().mapToLong(RowSet::liveRows).sum();
  }

  public long bytes() {
    return rowSets.stream().mapToLong(RowSet::bytes).sum();
  }

  /** The files that it needs. */
  public Stream<String> files() {
    return rowSets.stream().flatMap(RowSet::files);
  }

  public List<String> hosts() {
    return hostsOf(rowSets);
  }

  /** Up to three hosts that hold the most of these row sets' bytes, best first. */
  public static List<String> hostsOf(List<RowSet> rowSets) {
    Map<String, Long> bytesByHost = new LinkedHashMap<>();
    for (RowSet rowSet : rowSets) {
      rowSet.hosts().forEach(host -> bytesByHost.merge(host, rowSet.bytes(), Long::sum));
    }
    return bytesByHost.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(3)
        .map(Map.Entry::getKey)
        .toList();
  }
}
