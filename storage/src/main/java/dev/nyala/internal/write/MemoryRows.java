package dev.nyala.internal.write;

import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sorted batch, read like a file: by column id, with initial defaults and widening. */
record MemoryRows(
    List<Column> held, Batch rows, Bytes minKey, Bytes maxKey, UnaryOperator<Column> asStaged)
    implements SortedRows {
  @Override
  public Scan scan(List<Column> columns) {
    Iterator<Batch> only = List.of(view(columns)).iterator();
    return new Scan() {
      @Override
      public @Nullable Batch next() {
        return only.hasNext() ? only.next() : null;
      }

      @Override
      public int[] positions() {
        return IntStream.range(0, rows.size()).toArray();
      }
    };
  }

  @Override
  public Lookup lookup(List<Column> columns) {
    Batch view = view(columns);
    return (positions, from, to, into) -> into.appendRows(view, positions, from, to);
  }

  private Batch view(List<Column> columns) {
    Vector[] vectors = new Vector[columns.size()];
    Arrays.setAll(vectors, i -> vector(asStaged.apply(columns.get(i))));
    return new Batch(vectors, rows.size());
  }

  private Vector vector(Column column) {
    int place = Columns.place(column, held);
    if (place >= 0 && Vector.isBytes(column.type()) == Vector.isBytes(held.get(place).type())) {
      return rows.vector(place);
    }
    Vector vector = Vector.of(column.type(), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      Values.append(
          vector,
          column.type(),
          place < 0
              ? column.initialDefault()
              : Values.get(rows.vector(place), held.get(place).type(), row));
    }
    return vector;
  }

  @Override
  public void close() {}
}
