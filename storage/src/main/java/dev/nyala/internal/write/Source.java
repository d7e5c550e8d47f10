package dev.nyala.internal.write;

import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run, as the table's present schema sees it.
 *
 * @param part which of the writes that share the commit it belongs to
 * @param columnIds the present id of each given column of the format, or {@link Column#NO_ID}
 */
record Source(int part, Run run, RowFormat format, List<Integer> columnIds)
    implements Serializable {
  /** Whether its file can join the tablet, with the rows that should not be there marked dead. */
  boolean isAdoptable() {
    return run.place() instanceof Run.OwnFile && isFitForRowSet();
  }

  /** Whether it would be adoptable in a file of its own. */
  boolean isFitForRowSet() {
    return run.distinct() && !run.ids().anyPending() && format.isPlain() && keepsColumnIds();
  }

  /** The same spilled rows, in a file of their own. */
  Source copiedBy(TabletWriter writer) {
    Run.Place own =
        new Run.OwnFile(writer.copy(((Run.Spilled) run.place()).slice(), format.stored()));
    return new Source(
        part,
        new Run(run.slot(), own, run.rows(), run.minKey(), run.maxKey(), run.distinct(), run.ids()),
        format,
        columnIds);
  }

  private boolean keepsColumnIds() {
    return IntStream.range(0, columnIds.size())
        .allMatch(i -> columnIds.get(i) == format.given().get(i).id());
  }

  SortedRows open(TableFiles files) {
    return run.open(files, this::asStaged);
  }

  private Column asStaged(Column column) {
    if (column.id() == HiddenColumns.OPERATION.id()) {
      Operation fixed = format.operation();
      return fixed == null ? column : HiddenColumns.constant(column, fixed.ordinal());
    }
    if (column.id() == HiddenColumns.ABSENT.id()) {
      return column;
    }
    int place = columnIds.indexOf(column.id());
    return place < 0
        ? HiddenColumns.constant(column.withNullable(true), null)
        : column.withId(format.given().get(place).id());
  }
}
