package dev.nyala.internal.write;

import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.parquet.RowSetWriter;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sorts routed rows into runs, in bounded memory. A slot with many rows gets files of its own; the
 * rest share one spill file. Closing it unfinished deletes its files. Not thread-safe.
 */
public final class RunWriter implements AutoCloseable {
  /** Rows that take this much memory are worth a file. */
  private static final long OWN_FILE_BYTES = 2 << 20;

  /** What a file being written may hold in memory. */
  private static final long OPEN_FILE_BYTES = 12 << 20;

  /** What a buffered column costs before it holds anything. */
  private static final int VECTOR_BYTES = 100;

  private static final AtomicInteger OPEN_WRITERS = new AtomicInteger();

  /** Where a slot's rows go when they are too few for a file. */
  public enum Few {
    SPILL,
    KEEP_IN_MEMORY,
    OWN_FILE
  }

  private final class Lane {
    final Slot slot;
    SlotBuffer buffer = new SlotBuffer(columns, keyIds.size());
    Run.Ids ids = Run.Ids.NONE;

    /** Rows that arrive in key order go straight to a file, so they need no memory. */
    boolean inOrder = true;

    TabletWriter.@Nullable Rows file;
    Bytes lastKey = Bytes.EMPTY;
    boolean hadFile;

    Lane(Slot slot) {
      this.slot = slot;
    }
  }

  private final TabletWriter.Destination destination;
  private final List<Column> columns;
  private final List<Integer> keyIds;
  private final boolean hasIds;
  private final Few few;
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private final List<TabletWriter> writers = new ArrayList<>();
  private final ScratchFile spill;
  private long bufferedBytes;
  private int openFiles;
  private boolean closed;

  /** The columns start with the schema's key, in key order. */
  public RunWriter(
      TabletWriter.Destination destination, Schema schema, List<Column> columns, Few few) {
    this.destination = destination;
    this.columns = columns;
    this.keyIds = schema.keyIds();
    this.hasIds = schema.autoIncrementing();
    this.few = few;
    this.spill = new ScratchFile(destination, "spill");
    OPEN_WRITERS.incrementAndGet();
  }

  /** Takes each row whose slot number is not negative. */
  public void add(Batch batch, int[] numbers, List<Slot> slots) {
    while (lanes.size() < slots.size()) {
      lanes.add(new Lane(slots.get(lanes.size())));
      bufferedBytes += (long) VECTOR_BYTES * columns.size();
    }
    int[] ends = new int[lanes.size() + 1];
    for (int number : numbers) {
      if (number >= 0) {
        ends[number + 1]++;
      }
    }
    Arrays.setAll(ends, i -> i == 0 ? 0 : ends[i] + ends[i - 1]);
    int[] grouped = new int[numbers.length];
    for (int row = 0; row < numbers.length; row++) {
      if (numbers[row] >= 0) {
        grouped[ends[numbers[row]]++] = row;
      }
    }
    for (int number = 0, from = 0; number < lanes.size(); from = ends[number++]) {
      if (from < ends[number]) {
        add(lanes.get(number), batch, grouped, from, ends[number]);
      }
    }
    if (bufferedBytes + openFiles * OPEN_FILE_BYTES > budget()) {
      flushLargest();
    }
  }

  /**
   * The writers of a process share a fifth of its heap. Growing arrays take up to twice that, and
   * sorting as much again.
   */
  private static long budget() {
    return Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 5 / OPEN_WRITERS.get());
  }

  private void add(Lane lane, Batch batch, int[] rows, int from, int to) {
    bufferedBytes -= lane.buffer.bytes();
    lane.buffer.add(batch, rows, from, to);
    bufferedBytes += lane.buffer.bytes();
    if (lane.inOrder
        && lane.buffer.bytes() >= (lane.file == null ? OWN_FILE_BYTES : OWN_FILE_BYTES / 4)) {
      stream(lane);
    }
  }

  /** Writes the rows that go on in key order. Where input starts over, so does the file. */
  private void stream(Lane lane) {
    BytesVector keys = lane.buffer.keys();
    int count = SlotBuffer.ascending(keys);
    if (lane.file == null) {
      lane.inOrder = count == keys.size() && (openFiles + 1) * OPEN_FILE_BYTES < budget() * 3 / 4;
      if (!lane.inOrder) {
        return;
      }
    } else if (keys.get(0).compareTo(lane.lastKey) <= 0) {
      count = 0;
    }
    if (count > 0) {
      bufferedBytes -= lane.buffer.bytes();
      lane.buffer.drain(count, noting(lane, file(lane)::write));
      bufferedBytes += lane.buffer.bytes();
      lane.lastKey = keys.get(count - 1);
    }
    if (count < keys.size()) {
      endFile(lane, true);
    }
  }

  private void flushLargest() {
    long target = bufferedBytes * 3 / 4;
    for (Lane lane :
        lanes.stream().sorted(Comparator.comparingLong(lane -> -lane.buffer.bytes())).toList()) {
      if (bufferedBytes <= target) {
        return;
      }
      flush(lane, false);
    }
  }

  private void flush(Lane lane, boolean isLast) {
    if (lane.file != null && lane.buffer.rows() > 0) {
      stream(lane);
    }
    endFile(lane, true);
    SlotBuffer buffer = lane.buffer;
    lane.buffer = new SlotBuffer(columns, keyIds.size());
    bufferedBytes -= buffer.bytes();
    if (buffer.rows() == 0) {
      return;
    }
    SlotBuffer.Sorted sorted = buffer.sorted();
    // One more small file for a tablet that has files spares it a rewrite.
    if (buffer.bytes() >= OWN_FILE_BYTES || few == Few.OWN_FILE || (isLast && lane.hadFile)) {
      sorted.batches().forEach(noting(lane, file(lane)::write));
      endFile(lane, sorted.distinct());
    } else {
      Run.Place place =
          isLast && few == Few.KEEP_IN_MEMORY ? keep(lane, sorted) : spill(lane, sorted);
      runs.add(
          new Run(
              lane.slot,
              place,
              sorted.rows(),
              sorted.minKey(),
              sorted.maxKey(),
              sorted.distinct(),
              lane.ids));
    }
  }

  private TabletWriter.Rows file(Lane lane) {
    if (lane.file == null) {
      TabletWriter writer = new TabletWriter(destination, lane.slot);
      writers.add(writer);
      lane.file = writer.rows(columns, keyIds);
      lane.hadFile = true;
      openFiles++;
    }
    return lane.file;
  }

  private void endFile(Lane lane, boolean distinct) {
    if (lane.file != null) {
      for (RowSet rowSet : lane.file.finish()) {
        runs.add(
            new Run(
                lane.slot,
                new Run.OwnFile(rowSet),
                rowSet.rows(),
                rowSet.minKey(),
                rowSet.maxKey(),
                distinct,
                lane.ids));
      }
      lane.file = null;
      openFiles--;
    }
  }

  private Run.Place keep(Lane lane, SlotBuffer.Sorted sorted) {
    Batch all = Batch.of(columns, sorted.rows());
    sorted.batches().forEach(noting(lane, batch -> all.appendRange(batch, 0, batch.size())));
    return new Run.InMemory(columns, all);
  }

  private Run.Place spill(Lane lane, SlotBuffer.Sorted sorted) {
    RowSetWriter writer = new RowSetWriter(spill.output(), columns, keyIds);
    sorted.batches().forEach(noting(lane, writer::write));
    return new Run.Spilled(spill.last(writer.finish().bytes()));
  }

  /** Notes the ids of the rows on their way to the sink. */
  private Consumer<Batch> noting(Lane lane, Consumer<Batch> sink) {
    return hasIds
        ? sink.andThen(
            batch -> lane.ids = lane.ids.with((LongVector) batch.vector(keyIds.size() - 1)))
        : sink;
  }

  /** Each slot's runs come in input order. The paths of all files are added to the list. */
  public List<Run> finish(List<String> files) {
    lanes.forEach(lane -> flush(lane, true));
    spill.finish().ifPresent(files::add);
    writers.forEach(writer -> files.addAll(writer.finish()));
    return List.copyOf(runs);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      OPEN_WRITERS.decrementAndGet();
      spill.close();
      writers.forEach(TabletWriter::close);
    }
  }
}
