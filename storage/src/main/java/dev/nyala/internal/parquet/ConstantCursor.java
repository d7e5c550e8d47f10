package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.ValueSet;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;

/** A column that the file lacks: every row has its initial default. */
final class ConstantCursor implements ColumnCursor {
  private static final int[] FIRST_VALUE = new int[PageSizes.MAX_ROWS];

  private final Vector value;
  private final int pageRows;

  ConstantCursor(Column column) {
    value = Vector.of(column.type(), 1);
    Object initial = column.initialDefault();
    if (initial == null) {
      value.appendNull();
    } else {
      Values.append(value, column.type(), initial);
    }
    long fitting = Long.highestOneBit(PageSizes.MAX_BYTES / value.byteSize());
    pageRows = (int) Math.max(1, Math.min(PageSizes.MAX_ROWS, fitting));
  }

  @Override
  public int pageEnd(int position) {
    return position - position % pageRows + pageRows;
  }

  @Override
  public Page page(int position, Wanted wanted) {
    int end = pageEnd(position);
    return new Page(end - pageRows, end, value, FIRST_VALUE, true);
  }

  @Override
  public Verdict judge(int position, ValueSet values) {
    return values.retain(value, new int[1], 1) == 1 ? Verdict.ALL : Verdict.NONE;
  }
}
