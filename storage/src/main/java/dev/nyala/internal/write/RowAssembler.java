package dev.nyala.internal.write;

import dev.nyala.internal.scan.RowFetcher;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Builds whole rows from layers of staged rows over stored rows or defaults, and writes them as row
 * sets. Rows come in key order. Not thread-safe.
 */
final class RowAssembler implements AutoCloseable {
  private final Schema schema;
  private final List<SortedRows> sources;
  private final RowFetcher fetcher;
  private final TabletWriter.Rows output;
  private final Batch defaults;
  private final BitSet everyColumn = new BitSet();
  private final int idPlace;

  /** Row r has the layers from starts[r] up to starts[r + 1], lowest first. */
  private int[] starts = new int[8];

  private long[] generatedIds = new long[8];
  private int[] sourceOf = new int[8];
  private int[] rowOf = new int[8];
  private BitSet[] setOf = new BitSet[8];
  private int rows;
  private int layers;
  private final List<Consumer<List<Batch>>> onFetch = new ArrayList<>();
  private final Batch assembled;

  RowAssembler(Schema schema, List<SortedRows> sources, TabletWriter writer) {
    List<Column> columns = schema.columns();
    this.schema = schema;
    this.sources = sources;
    this.fetcher = new RowFetcher(sources, columns);
    this.output = writer.rows(columns, schema.keyIds());
    this.assembled = Batch.of(columns, 0);
    this.idPlace =
        schema.autoIncrementing()
            ? columns.indexOf(schema.column(Schema.AUTO_INCREMENTING_ID))
            : -1;
    this.defaults = Batch.of(columns, 1);
    for (int i = 0; i < columns.size(); i++) {
      Values.append(defaults.vector(i), columns.get(i).type(), columns.get(i).defaultValue());
    }
    everyColumn.set(0, columns.size());
  }

  /** Asks for a row, whose place in its source's batch is returned. Positions must ascend. */
  int want(int source, int position) {
    return fetcher.want(source, position);
  }

  /** Shows the action the wanted rows, a batch per source, when they have been read. */
  void whenFetched(Consumer<List<Batch>> action) {
    onFetch.add(action);
  }

  void addDefaults() {
    addLayer(sources.size(), 0, everyColumn);
  }

  void addWhole(int source, int row) {
    addLayer(source, row, everyColumn);
  }

  /** Puts some columns of a wanted row on top of the current row. */
  void addLayer(int source, int row, BitSet set) {
    if (layers == sourceOf.length) {
      sourceOf = Arrays.copyOf(sourceOf, 2 * layers);
      rowOf = Arrays.copyOf(rowOf, 2 * layers);
      setOf = Arrays.copyOf(setOf, 2 * layers);
    }
    sourceOf[layers] = source;
    rowOf[layers] = row;
    setOf[layers++] = set;
  }

  /** Ends the current row. An id of 0 keeps the one that its layers have. */
  void endRow(long generatedId) {
    if (rows + 1 == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
      generatedIds = Arrays.copyOf(generatedIds, starts.length);
    }
    generatedIds[rows] = generatedId;
    starts[++rows] = layers;
  }

  /** Bounds memory. Call it between rows, with a key that no later row is below. */
  void flushIfFull(BytesVector keys, int key) {
    if (fetcher.isFull()) {
      flush();
      fetcher.releaseBelow(keys, key);
    }
  }

  List<RowSet> finish() {
    flush();
    return output.finish();
  }

  private void flush() {
    List<Batch> fetched = new ArrayList<>(fetcher.fetch());
    fetched.add(defaults);
    onFetch.forEach(action -> action.accept(fetched));
    onFetch.clear();
    if (rows == 0) {
      return;
    }
    assembled.clear();
    if (layers == rows) {
      assembled.appendMixed(fetched, sourceOf, rowOf, 0, rows);
    } else {
      assembleByColumn(fetched);
    }
    for (int row = 0; idPlace >= 0 && row < rows; row++) {
      if (generatedIds[row] != 0) {
        ((LongVector) assembled.vector(idPlace)).values()[row] = generatedIds[row];
      }
    }
    output.write(assembled);
    rows = 0;
    layers = 0;
  }

  private void assembleByColumn(List<Batch> fetched) {
    int[] which = new int[rows];
    int[] at = new int[rows];
    Vector[] vectors = new Vector[fetched.size()];
    for (int column = 0; column < schema.columns().size(); column++) {
      for (int row = 0; row < rows; row++) {
        int layer = starts[row + 1] - 1;
        while (!setOf[layer].get(column)) {
          layer--;
        }
        which[row] = sourceOf[layer];
        at[row] = rowOf[layer];
      }
      for (int source = 0; source < vectors.length; source++) {
        vectors[source] = fetched.get(source).vector(column);
      }
      assembled.vector(column).appendMixed(vectors, which, at, 0, rows);
    }
    assembled.setSize(rows);
  }

  @Override
  public void close() {
    sources.forEach(SortedRows::close);
  }
}
