package dev.nyala.internal.vector;

import java.util.Arrays;

/** Arrays, and maps as arrays of (key, value) structs. A row is a slice of {@link #elements}. */
public final class ListVector extends Vector {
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
}
