package dev.nyala.internal.scan;

import dev.nyala.schema.Column;
import java.util.List;
import java.util.stream.Stream;

/** Lists of columns, matched by id. */
public final class Columns {
  private Columns() {}

  /** The index of the column in the list, or -1. */
  public static int place(Column column, List<Column> among) {
    for (int i = 0; i < among.size(); i++) {
      if (among.get(i).id() == column.id()) {
        return i;
      }
    }
    return -1;
  }

  /** The {@link #place} of each column. */
  public static int[] places(List<Column> columns, List<Column> among) {
    return columns.stream().mapToInt(column -> place(column, among)).toArray();
  }

  /** The first list, then those of the second that it lacks. */
  public static List<Column> union(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream().filter(column -> place(column, first) < 0))
        .toList();
  }
}
