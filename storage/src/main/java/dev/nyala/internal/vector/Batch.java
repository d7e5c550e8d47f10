package dev.nyala.internal.vector;

import dev.nyala.schema.Column;
import java.util.List;

/**
 * Rows as one vector per column. The row count stands on its own, because a scan that only counts
 * has no columns: whoever appends to the vectors directly calls {@link #setSize}. Not thread-safe.
 */
public final class Batch {
  private final Vector[] vectors;
  private int size;

  /** A view of existing vectors. */
  public Batch(Vector[] vectors, int size) {
    this.vectors = vectors;
    this.size = size;
  }

  public static Batch of(List<Column> columns, int capacity) {
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = Vector.of(columns.get(i).type(), capacity);
    }
    return new Batch(vectors, 0);
  }

  public int size() {
    return size;
  }

  public void setSize(int size) {
    this.size = size;
  }

  public int width() {
    return vectors.length;
  }

  public Vector vector(int column) {
    return vectors[column];
  }

  /** A view of some of the columns, in the given order. */
  public Batch select(int[] columns) {
    Vector[] selected = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      selected[i] = vectors[columns[i]];
    }
    return new Batch(selected, size);
  }

  /** As {@link Vector#appendRange}, for every column. */
  public void appendRange(Batch source, int from, int count) {
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].appendRange(source.vectors[i], from, count);
    }
    size += count;
  }

  /** As {@link Vector#appendRows}, for every column. */
  public void appendRows(Batch source, int[] rows, int from, int to) {
    for (int i = 0; i < vectors.length; i++) {
      vectors[i].appendRows(source.vectors[i], rows, from, to);
    }
    size += to - from;
  }

  /** As {@link Vector#appendMixed}, for every column. */
  public void appendMixed(List<Batch> sources, int[] which, int[] rows, int from, int to) {
    Vector[] column = new Vector[sources.size()];
    for (int i = 0; i < vectors.length; i++) {
      for (int source = 0; source < column.length; source++) {
        column[source] = sources.get(source).vectors[i];
      }
      vectors[i].appendMixed(column, which, rows, from, to);
    }
    size += to - from;
  }

  public void clear() {
    for (Vector vector : vectors) {
      vector.clear();
    }
    size = 0;
  }

  public long byteSize() {
    long bytes = 0;
    for (Vector vector : vectors) {
      bytes += vector.byteSize();
    }
    return bytes;
  }
}
