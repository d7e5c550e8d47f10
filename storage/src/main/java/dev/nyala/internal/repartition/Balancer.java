package dev.nyala.internal.repartition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.key.KeySort;
import dev.nyala.internal.scan.ChainedRows;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Picks range bounds that give tablets a target number of rows. Bounds span all range columns, so a
 * frequent first value is split by the next column.
 */
record Balancer(StoredTable table, Snapshot snapshot, long targetRows) {
  /** How many range keys a task sorts at a time. */
  private static final int CHUNK_ROWS = 1 << 20;

  private static final int CHUNK_BYTES = 32 << 20;

  /** Samples for each range to be made, if all rows were in one chunk. */
  private static final int SAMPLES_PER_RANGE = 50;

  /** The samples meet in one process. */
  private static final long MAX_SAMPLES = 2_000_000;

  /** Every step-th range key of a tablet, in sorted chunks, from a random start. */
  private record Sampling(TableFiles files, Tablet tablet, List<Column> columns, int step)
      implements Task<ArrayList<Bytes>> {
    @Override
    public ArrayList<Bytes> call() {
      ArrayList<Bytes> samples = new ArrayList<>();
      Random random = new Random(tablet.id().toString().hashCode());
      KeyCodec codec = new KeyCodec(columns);
      BytesVector keys = new BytesVector(0);
      try (BatchReader rows = ChainedRows.live(files, tablet.rowSets(), columns)) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          codec.encode(batch, keys);
          if (keys.size() >= CHUNK_ROWS || keys.byteSize() >= CHUNK_BYTES) {
            sample(keys, random, samples);
          }
        }
      }
      sample(keys, random, samples);
      return samples;
    }

    private void sample(BytesVector keys, Random random, List<Bytes> samples) {
      KeySort.Order order = KeySort.order(keys);
      for (int i = (int) Math.floorMod(random.nextLong(), (long) step);
          i < keys.size();
          i += step) {
        samples.add(keys.get(order.row(i)));
      }
      keys.clear();
    }

    @Override
    public List<String> preferredHosts() {
      return tablet.hosts();
    }
  }

  Relayout.Plan plan(TaskRunner runner) {
    List<Column> columns = snapshot.definition().rangeColumns();
    if (columns.isEmpty()) {
      throw new InvalidInputException(
          "It has no range columns to balance by. Create it with range columns.");
    }
    if (targetRows < 1) {
      throw new InvalidInputException(
          "A tablet cannot have a target of %d rows. Give 1 or more.".formatted(targetRows));
    }
    Partitioning.checkTabletCount(snapshot.liveRows() / targetRows);
    List<HashLevel> hash = snapshot.definition().hash();
    double rangeRows =
        (double) targetRows * new Range(Bytes.EMPTY, Bytes.EMPTY, hash).tabletCount();
    // Chunks are off by up to a step at random, so the error grows with the root of their number.
    double chunks = snapshot.tablets().size() + (double) snapshot.liveRows() / CHUNK_ROWS;
    int step =
        (int)
            Math.max(
                1 + snapshot.liveRows() / (double) MAX_SAMPLES,
                Math.min(CHUNK_ROWS / 16.0, rangeRows / SAMPLES_PER_RANGE / Math.sqrt(chunks)));
    List<Sampling> tasks =
        snapshot.tablets().stream()
            .map(tablet -> new Sampling(table.files(), tablet, columns, step))
            .toList();
    NavigableMap<Bytes, Long> rowsByKey = new TreeMap<>();
    runner
        .run("Sample the range keys of " + table.name(), tasks)
        .forEach(keys -> keys.forEach(key -> rowsByKey.merge(key, (long) step, Long::sum)));

    Set<Range> wanted = new LinkedHashSet<>();
    for (Range stretch : stretches(hash)) {
      Map<Bytes, Long> inside =
          stretch.upper().isEmpty()
              ? rowsByKey.tailMap(stretch.lower())
              : rowsByKey.subMap(stretch.lower(), stretch.upper());
      wanted.addAll(Repartition.cut(stretch, cuts(inside, rangeRows)));
    }
    List<Layout.Entry> replaced =
        snapshot.layout().entries().stream()
            .filter(entry -> !wanted.remove(entry.range()))
            .toList();
    return new Relayout.Plan(replaced, List.copyOf(wanted));
  }

  /** Each run of ranges with no gap between them, as one. */
  private List<Range> stretches(List<HashLevel> hash) {
    List<Range> stretches = new ArrayList<>();
    for (Layout.Entry entry : snapshot.layout().entries()) {
      boolean adjoins =
          !stretches.isEmpty()
              && stretches.get(stretches.size() - 1).upper().equals(entry.range().lower());
      Bytes lower =
          adjoins ? stretches.remove(stretches.size() - 1).lower() : entry.range().lower();
      stretches.add(new Range(lower, entry.range().upper(), hash));
    }
    return stretches;
  }

  private static List<Bytes> cuts(Map<Bytes, Long> rowsByKey, double rangeRows) {
    List<Bytes> cuts = new ArrayList<>();
    long rows = 0;
    for (Map.Entry<Bytes, Long> key : rowsByKey.entrySet()) {
      if (rows > 0 && rows + key.getValue() / 2.0 > rangeRows) {
        cuts.add(key.getKey());
        rows = 0;
      }
      rows += key.getValue();
    }
    return cuts;
  }
}
