package dev.nyala.internal.scan;

import dev.nyala.internal.parquet.KeyFinder;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds where keys are live among a tablet's row sets, reading key pages only. Not thread-safe. */
public final class LiveKeys implements AutoCloseable {
  /** The row set of a key that is not live. */
  public static final int NOWHERE = -1;

  private final class Probe {
    final RowSet rowSet;
    final FileRows rows;
    @Nullable KeyFinder finder;
    @Nullable RoaringBitmap dead;

    Probe(RowSet rowSet) {
      this.rowSet = rowSet;
      this.rows = FileRows.live(files, rowSet);
    }

    void find(BytesVector keys, int from, int to) {
      if (finder == null) {
        finder = rows.keyFinder(keyColumns);
      }
      finder.find(keys, from, to, found);
    }

    boolean isLive(int position) {
      if (rowSet.deaths().count() == 0) {
        return true;
      }
      if (dead == null) {
        dead = files.dead(rowSet);
      }
      return !dead.contains(position);
    }

    void release() {
      finder = null;
      dead = null;
      rows.close();
    }
  }

  private final TableFiles files;
  private final List<Column> keyColumns;
  private final List<Probe> probes;
  private int[] found = new int[0];
  private int[] rowSetOf = new int[0];
  private int[] positionOf = new int[0];

  public LiveKeys(TableFiles files, List<RowSet> rowSets, List<Column> keyColumns) {
    this.files = files;
    this.keyColumns = keyColumns;
    this.probes = rowSets.stream().map(Probe::new).toList();
  }

  /** Looks up distinct encoded keys, which ascend within a call and across calls. */
  public void find(BytesVector keys) {
    int count = keys.size();
    if (found.length < count) {
      found = new int[count];
      rowSetOf = new int[count];
      positionOf = new int[count];
    }
    Arrays.fill(rowSetOf, NOWHERE);
    int missing = count;
    // Newest first: recently written keys are the likeliest to be asked for again.
    for (int index = probes.size() - 1; index >= 0 && missing > 0; index--) {
      Probe probe = probes.get(index);
      int from = countBelow(keys, probe.rowSet.minKey(), false);
      int to = countBelow(keys, probe.rowSet.maxKey(), true);
      if (from < to) {
        probe.find(keys, from, to);
      }
      for (int i = from; i < to; i++) {
        if (found[i] >= 0 && probe.isLive(found[i])) {
          rowSetOf[i] = index;
          positionOf[i] = found[i];
          missing--;
        }
      }
      if (to < count) {
        probe.release();
      }
    }
  }

  /** The index of the row set where a key of the last call is live, or {@link #NOWHERE}. */
  public int rowSet(int key) {
    return rowSetOf[key];
  }

  /** The position of a live key within its row set. */
  public int position(int key) {
    return positionOf[key];
  }

  /** How many of some ascending keys are below a bound. */
  static int countBelow(BytesVector keys, Bytes bound, boolean orEqual) {
    int low = 0;
    int high = keys.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = bound.compareTo(keys.data(), keys.start(middle), keys.length(middle));
      if (order > 0 || (orEqual && order == 0)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void close() {
    probes.forEach(Probe::release);
  }
}
