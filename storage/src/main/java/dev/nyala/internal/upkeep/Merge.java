package dev.nyala.internal.upkeep;

import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.MergedRows;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;

/**
 * Writes the live rows of some of a tablet's row sets anew, in key order. If too many overlap to be
 * open at once, it merges the smallest first, and so writes those more than once.
 */
record Merge(
    TabletWriter.Destination destination,
    Schema schema,
    TabletId tablet,
    Slot slot,
    List<RowSet> inputs)
    implements Task<Rewritten> {
  /** What an open column holds: a decoded page, a dictionary and a batch. */
  private static final long OPEN_COLUMN_BYTES = 128 << 10;

  /** What a column of large cells adds: its pages are the largest, and the batch is merged too. */
  private static final long OPEN_FILE_BYTES = 2 << 20;

  /** A small file holds less, but its stored size says little of cells that compress well. */
  private static final long LARGE_ROW_BYTES = 64 << 10;

  private static final int MIN_FAN_IN = 5;

  @Override
  public Rewritten call() {
    return call(Runtime.getRuntime().maxMemory() / 16);
  }

  Rewritten call(long budgetBytes) {
    try (TabletWriter writer = new TabletWriter(destination, slot)) {
      Queue<List<RowSet>> waiting =
          new PriorityQueue<>(Comparator.comparingLong(CompactionPolicy::liveBytes));
      waiting.addAll(chains(inputs));
      do {
        List<RowSet> group = new ArrayList<>();
        for (int count = chainsInNextMerge(waiting, budgetBytes); count > 0; count--) {
          group.addAll(waiting.remove());
        }
        waiting.add(merge(group, writer));
      } while (waiting.size() > 1);
      return new Rewritten(waiting.remove(), writer.finish());
    }
  }

  @Override
  public long bytes() {
    return CompactionPolicy.liveBytes(inputs);
  }

  @Override
  public List<String> preferredHosts() {
    return Tablet.hostsOf(inputs);
  }

  private List<RowSet> merge(List<RowSet> group, TabletWriter writer) {
    List<Column> columns = Columns.union(schema.columns(), List.of(HiddenColumns.VERSION));
    try (BatchReader rows = MergedRows.live(destination.files(), group, columns, schema)) {
      TabletWriter.Rows output = writer.rows(columns, schema.keyIds());
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        output.write(batch);
      }
      return output.finish();
    }
  }

  /** As few as leave every later merge full, which rewrites the fewest bytes. */
  private int chainsInNextMerge(Collection<List<RowSet>> chains, long budgetBytes) {
    long[] open =
        chains.stream()
            .mapToLong(chain -> chain.stream().mapToLong(this::openBytes).max().orElse(0))
            .sorted()
            .toArray();
    int fanIn = 0;
    long bytes = 0;
    for (int i = open.length - 1; i >= 0; i--) {
      bytes += open[i];
      fanIn += fanIn < MIN_FAN_IN || bytes <= budgetBytes ? 1 : 0;
    }
    return open.length == fanIn ? fanIn : 2 + (open.length - 2) % (fanIn - 1);
  }

  private long openBytes(RowSet rowSet) {
    return Math.min(
        OPEN_FILE_BYTES + OPEN_COLUMN_BYTES * schema.columns().size(),
        Math.max(16 * rowSet.bytes(), LARGE_ROW_BYTES * rowSet.rows()));
  }

  /** Row sets that follow each other in key order, of which only one is open at a time. */
  private static Collection<List<RowSet>> chains(List<RowSet> rowSets) {
    Function<List<RowSet>, Bytes> end = chain -> chain.get(chain.size() - 1).maxKey();
    Queue<List<RowSet>> chains = new PriorityQueue<>(Comparator.comparing(end));
    for (RowSet rowSet : rowSets.stream().sorted(Comparator.comparing(RowSet::minKey)).toList()) {
      boolean follows =
          !chains.isEmpty() && end.apply(chains.element()).compareTo(rowSet.minKey()) < 0;
      List<RowSet> chain = follows ? chains.remove() : new ArrayList<>();
      chain.add(rowSet);
      chains.add(chain);
    }
    return chains;
  }
}
