package dev.nyala.internal.scan;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Steps through several sources in key order; equal keys come in the order of the sources. A source
 * is open only while the merge is within its keys, so those that do not overlap cost no memory.
 */
public final class KeyMerge implements AutoCloseable {
  /** One source's current row. */
  public static final class Cursor {
    private final int source;
    private final SortedRows.Scan scan;
    private final BytesVector scratch = new BytesVector(0);
    private BytesVector keys = scratch;

    /**
     * For each row, the word of its key behind what all keys share. It decides most comparisons.
     */
    private long[] leads = new long[0];

    private Batch batch;
    private int[] positions = new int[0];
    private int row;

    private Cursor(int source, SortedRows.Scan scan, Batch empty) {
      this.source = source;
      this.scan = scan;
      this.batch = empty;
    }

    /** The index of its source. */
    public int source() {
      return source;
    }

    public Batch batch() {
      return batch;
    }

    /** The encoded key of each row of the batch. */
    public BytesVector keys() {
      return keys;
    }

    /** The row within the batch. */
    public int row() {
      return row;
    }

    /** The row within the source. */
    public int position() {
      return positions[row];
    }

    /** Whether advancing will overwrite the batch. */
    boolean isAtEndOfBatch() {
      return row == batch.size() - 1;
    }

    private boolean isBefore(Cursor other) {
      int order = compareKeys(other);
      return order < 0 || (order == 0 && source < other.source);
    }

    private int compareKeys(Cursor other) {
      int order = Long.compareUnsigned(leads[row], other.leads[other.row]);
      return order != 0 ? order : keys.compare(row, other.keys, other.row);
    }
  }

  private final List<? extends SortedRows> sources;
  private final List<Column> columns;
  private final KeyCodec codec;
  private final int[] keyPlaces;
  private final int sharedBytes;
  private final Deque<Integer> unopened;

  /**
   * A binary heap. PriorityQueue cannot re-sift its head in place, which is all that a step needs.
   */
  private final Cursor[] heap;

  private int open;
  private boolean started;

  /** The columns are those to read, and include the key. */
  public KeyMerge(
      List<? extends SortedRows> sources, List<Column> columns, List<Column> keyColumns) {
    this.sources = sources;
    this.columns = columns;
    this.codec = new KeyCodec(keyColumns);
    this.keyPlaces = Columns.places(keyColumns, columns);
    this.sharedBytes = sharedBytes(sources);
    this.heap = new Cursor[sources.size()];
    this.unopened =
        IntStream.range(0, sources.size())
            .boxed()
            .sorted(Comparator.comparing(source -> sources.get(source).minKey()))
            .collect(Collectors.toCollection(ArrayDeque::new));
  }

  /** Moves to the next row, and returns the cursor that stands on it; null at the end. */
  public @Nullable Cursor next() {
    if (started && open > 0) {
      Cursor head = heap[0];
      if (++head.row == head.batch.size() && !load(head)) {
        heap[0] = heap[--open];
      }
      siftDown();
    }
    started = true;
    while (!unopened.isEmpty()
        && (open == 0 || isReached(unopened.getFirst(), heap[0], heap[0].row))) {
      openSource(unopened.removeFirst());
    }
    return open == 0 ? null : heap[0];
  }

  /** Reads on until it can tell whether any key is in two sources. No source may repeat a key. */
  public boolean findsSharedKey() {
    for (Cursor head = next(); head != null; head = next()) {
      if (head.row == 0 && skipBatchIfAlone()) {
        continue;
      }
      // All sources that reach this key are open, so an equal key would be next to the head.
      for (int child = 1; child <= 2 && child < open; child++) {
        if (head.compareKeys(heap[child]) == 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** If no other source has a key within the current batch, moves to its last row. */
  boolean skipBatchIfAlone() {
    Cursor head = heap[0];
    int last = head.batch.size() - 1;
    for (int child = 1; child <= 2 && child < open; child++) {
      if (head.keys.compare(last, heap[child].keys, heap[child].row) >= 0) {
        return false;
      }
    }
    if (!unopened.isEmpty() && isReached(unopened.getFirst(), head, last)) {
      return false;
    }
    head.row = last;
    return true;
  }

  private boolean isReached(int source, Cursor cursor, int row) {
    BytesVector keys = cursor.keys;
    return sources.get(source).minKey().compareTo(keys.data(), keys.start(row), keys.length(row))
        <= 0;
  }

  private void openSource(int source) {
    Cursor cursor =
        new Cursor(source, sources.get(source).scan(columns), new Batch(new Vector[0], 0));
    if (load(cursor)) {
      int at = open++;
      while (at > 0 && cursor.isBefore(heap[(at - 1) / 2])) {
        heap[at] = heap[(at - 1) / 2];
        at = (at - 1) / 2;
      }
      heap[at] = cursor;
    }
  }

  private boolean load(Cursor cursor) {
    Batch batch = cursor.scan.next();
    if (batch == null) {
      sources.get(cursor.source).close();
      return false;
    }
    cursor.batch = batch;
    cursor.positions = cursor.scan.positions();
    cursor.row = 0;
    cursor.keys = codec.keysOf(batch.select(keyPlaces), cursor.scratch);
    if (cursor.leads.length < batch.size()) {
      cursor.leads = new long[batch.size()];
    }
    for (int row = 0; sources.size() > 1 && row < batch.size(); row++) {
      cursor.leads[row] = cursor.keys.wordAt(row, sharedBytes);
    }
    return true;
  }

  /** What all keys start with, since their bounds do. */
  private static int sharedBytes(List<? extends SortedRows> sources) {
    byte[] first = sources.isEmpty() ? new byte[0] : sources.get(0).minKey().toArray();
    return sources.stream()
        .flatMap(source -> Stream.of(source.minKey(), source.maxKey()))
        .mapToInt(bound -> Arrays.mismatch(first, bound.toArray()))
        .filter(mismatch -> mismatch >= 0)
        .min()
        .orElse(first.length);
  }

  private void siftDown() {
    Cursor moving = heap[0];
    int at = 0;
    for (int child = 1; child < open; child = 2 * at + 1) {
      if (child + 1 < open && heap[child + 1].isBefore(heap[child])) {
        child++;
      }
      if (!heap[child].isBefore(moving)) {
        break;
      }
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = moving;
  }

  @Override
  public void close() {
    sources.forEach(SortedRows::close);
  }
}
