package dev.nyala.internal.vector;

import java.util.Arrays;

/** Arrays, and maps as arrays of (key, value) structs. A row is a slice of {@link #elements}. */
public final class ListVector extends Vector {
  /** Lists of up to this average length are copied sooner all at once than one after another. */
  private static final int SHORT_LIST = 16;

  private final Vector elements;

  /** Row i spans offsets[i] up to offsets[i + 1]. */
  private int[] offsets;

  ListVector(Vector elements, int capacity) {
    this.elements = elements;
    this.offsets = new int[capacity + 1];
  }

  public Vector elements() {
    return elements;
  }

  public int start(int row) {
    return offsets[row];
  }

  public int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  /** Adds a row of the next {@code length} elements, which the caller appends before or after. */
  public void addRow(int length) {
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, grown(offsets.length, size + 2));
    }
    offsets[size + 1] = offsets[size] + length;
    size++;
  }

  @Override
  public void clear() {
    super.clear();
    elements.clear();
  }

  @Override
  public long byteSize(int from, int to) {
    return 4L * (to - from) + elements.byteSize(offsets[from], offsets[to]);
  }

  @Override
  void appendPlaceholder() {
    addRow(0);
  }

  @Override
  void copyRange(Vector source, int from, int count) {
    ListVector in = (ListVector) source;
    for (int row = from; row < from + count; row++) {
      addRow(in.length(row));
    }
    elements.appendRange(
        in.elements, in.offsets[from], in.offsets[from + count] - in.offsets[from]);
  }

  @Override
  void copyRows(Vector source, int[] rows, int from, int to) {
    ListVector in = (ListVector) source;
    long count = 0;
    for (int i = from; i < to; i++) {
      count += in.length(rows[i]);
    }
    if (count > (long) SHORT_LIST * (to - from)) {
      super.copyRows(source, rows, from, to);
      return;
    }
    int[] picked = new int[Math.toIntExact(count)];
    for (int i = from, at = 0; i < to; i++) {
      at = addRowOf(in, rows[i], picked, at);
    }
    elements.appendRows(in.elements, picked, 0, picked.length);
  }

  @Override
  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    long count = 0;
    for (int i = from; i < to; i++) {
      count += ((ListVector) sources[which[i]]).length(rows[i]);
    }
    if (count > (long) SHORT_LIST * (to - from)) {
      super.copyMixed(sources, which, rows, from, to);
      return;
    }
    int[] picked = new int[Math.toIntExact(count)];
    int[] pickedFrom = new int[picked.length];
    for (int i = from, at = 0; i < to; i++) {
      int end = addRowOf((ListVector) sources[which[i]], rows[i], picked, at);
      Arrays.fill(pickedFrom, at, end, which[i]);
      at = end;
    }
    Vector[] lists = new Vector[sources.length];
    Arrays.setAll(lists, source -> ((ListVector) sources[source]).elements);
    elements.appendMixed(lists, pickedFrom, picked, 0, picked.length);
  }

  /** Adds a row as long as another's, notes that one's elements, and returns where they end. */
  private int addRowOf(ListVector in, int row, int[] picked, int at) {
    int length = in.length(row);
    for (int i = 0; i < length; i++) {
      picked[at + i] = in.offsets[row] + i;
    }
    addRow(length);
    return at + length;
  }
}
