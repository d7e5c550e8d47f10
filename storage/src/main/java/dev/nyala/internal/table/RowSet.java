package dev.nyala.internal.table;

import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An immutable Parquet file of rows with distinct keys in key order, and which of them are dead.
 *
 * @param addedIn the version that added it to its tablet
 * @param hasRowVersions whether a hidden column gives the version that last wrote each row;
 *     otherwise that is {@code addedIn} for all of them
 */
public record RowSet(
    String file,
    long bytes,
    int rows,
    Bytes minKey,
    Bytes maxKey,
    List<String> hosts,
    long addedIn,
    boolean hasRowVersions,
    Deaths deaths)
    implements Serializable {

  /** The {@code addedIn} of a row set that is not committed yet. {@link Edit} fills it in. */
  public static final long PENDING = -1;

  public RowSet {
    hosts = List.copyOf(hosts);
  }

  /** A file whose rows are all live, and all written by the commit that adds it. */
  public static RowSet fresh(
      String file, long bytes, int rows, Bytes minKey, Bytes maxKey, List<String> hosts) {
    return new RowSet(file, bytes, rows, minKey, maxKey, hosts, PENDING, false, Deaths.NONE);
  }

  public int liveRows() {
    return rows - deaths.count();
  }

  /** The live rows' share of the file. */
  public long liveBytes() {
    return Math.round((double) bytes * liveRows() / rows);
  }

  /** Whether both are the same rows at the same versions, whichever of them are dead. */
  public boolean isSameAs(RowSet other) {
    return file.equals(other.file) && addedIn == other.addedIn;
  }

  /** Finds among these the state of a row set that was seen in another snapshot. */
  public static Function<RowSet, Optional<RowSet>> finder(List<RowSet> among) {
    Map<String, RowSet> byFile = new HashMap<>();
    among.forEach(rowSet -> byFile.put(rowSet.file, rowSet));
    return wanted -> Optional.ofNullable(byFile.get(wanted.file)).filter(wanted::isSameAs);
  }

  public boolean overlaps(Bytes min, Bytes max) {
    return minKey.compareTo(max) <= 0 && min.compareTo(maxKey) <= 0;
  }

  public RowSet withDeaths(Deaths deaths) {
    return new RowSet(file, bytes, rows, minKey, maxKey, hosts, addedIn, hasRowVersions, deaths);
  }

  /** The same rows, counted as written by the commit that adds this. */
  public RowSet restamped() {
    return new RowSet(file, bytes, rows, minKey, maxKey, hosts, PENDING, false, deaths);
  }

  RowSet withRowVersions() {
    return new RowSet(file, bytes, rows, minKey, maxKey, hosts, addedIn, true, deaths);
  }

  RowSet committedIn(long version) {
    return addedIn == PENDING
        ? new RowSet(file, bytes, rows, minKey, maxKey, hosts, version, hasRowVersions, deaths)
        : this;
  }

  /** The files that it needs. */
  public Stream<String> files() {
    Deaths.Stored stored = deaths.stored();
    return stored == null ? Stream.of(file) : Stream.of(file, stored.file());
  }
}
