package dev.nyala.internal.scan;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects positions in several sources, then reads those rows in one go. Each source's positions
 * must ascend. Not thread-safe; the caller closes the sources.
 */
public final class RowFetcher {
  /** No round takes more rows than this. */
  public static final int MAX_ROWS = 4096;

  private static final long TARGET_BYTES = 8 << 20;

  private final List<? extends SortedRows> sources;
  private final List<Column> columns;
  private final SortedRows.@Nullable Lookup[] lookups;
  private final int[][] positions;
  private final int[] counts;
  private final Batch none;
  private final List<Batch> batches;
  private int wanted;

  /** Starts low, because the size of a row is unknown until some have been read. */
  private int roundRows = 64;

  public RowFetcher(List<? extends SortedRows> sources, List<Column> columns) {
    this.sources = sources;
    this.columns = columns;
    this.lookups = new SortedRows.Lookup[sources.size()];
    this.positions = new int[sources.size()][0];
    this.counts = new int[sources.size()];
    this.none = Batch.of(columns, 0);
    this.batches = new ArrayList<>(Collections.nCopies(sources.size(), none));
  }

  /** Asks for a row, and returns where it will be in its source's batch. */
  public int want(int source, int position) {
    int at = counts[source]++;
    if (at == positions[source].length) {
      positions[source] = Arrays.copyOf(positions[source], 2 * at + 8);
    }
    positions[source][at] = position;
    wanted++;
    return at;
  }

  /** Whether enough rows are wanted that they should be fetched now, to bound memory. */
  public boolean isFull() {
    return wanted >= roundRows;
  }

  /** Reads the wanted rows into a batch per source. They are valid until the next call. */
  public List<Batch> fetch() {
    long bytes = 0;
    for (int source = 0; source < counts.length; source++) {
      if (counts[source] == 0) {
        batches.set(source, none);
        continue;
      }
      SortedRows.Lookup lookup = lookups[source];
      if (lookup == null) {
        lookup = sources.get(source).lookup(columns);
        lookups[source] = lookup;
      }
      Batch batch =
          batches.get(source).size() == 0 ? Batch.of(columns, counts[source]) : batches.get(source);
      batch.clear();
      lookup.readRows(positions[source], 0, counts[source], batch);
      batches.set(source, batch);
      bytes += batch.byteSize();
      counts[source] = 0;
    }
    roundRows =
        (int)
            Math.max(
                1, Math.min(MAX_ROWS, TARGET_BYTES * Math.max(wanted, 1) / Math.max(bytes, 1)));
    wanted = 0;
    return batches;
  }

  /**
   * Frees the readers of the sources that end before this key. Their rows must have been fetched.
   */
  public void releaseBelow(BytesVector keys, int row) {
    for (int source = 0; source < lookups.length; source++) {
      if (lookups[source] != null
          && sources.get(source).maxKey().compareTo(keys.data(), keys.start(row), keys.length(row))
              < 0) {
        lookups[source] = null;
        sources.get(source).close();
      }
    }
  }
}
