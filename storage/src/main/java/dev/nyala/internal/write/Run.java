package dev.nyala.internal.write;

import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.scan.FileRows;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Staged rows of one slot, in key order; those of one key are in input order.
 *
 * @param distinct whether no key repeats
 */
public record Run(
    Slot slot, Place place, int rows, Bytes minKey, Bytes maxKey, boolean distinct, Ids ids)
    implements Serializable {
  /** Where the rows are. */
  public sealed interface Place extends Serializable {}

  /** A file of their own, which may become a row set as it is. */
  public record OwnFile(RowSet rowSet) implements Place {}

  /** A part of a task's spill file. */
  record Spilled(FileSlice slice) implements Place {}

  /** This process's memory, which they cannot leave. */
  record InMemory(List<Column> columns, Batch batch) implements Place {}

  /** The auto-incrementing ids among the rows. */
  public record Ids(long highestGiven, boolean anyPending) implements Serializable {
    static final Ids NONE = new Ids(0, false);

    Ids with(LongVector ids) {
      long highest = highestGiven;
      boolean pending = anyPending;
      for (int row = 0; row < ids.size(); row++) {
        pending |= ids.get(row) == RowFormat.PENDING_ID;
        highest = ids.get(row) == RowFormat.PENDING_ID ? highest : Math.max(highest, ids.get(row));
      }
      return new Ids(highest, pending);
    }
  }

  /** About what the rows take where they are. */
  long bytes() {
    if (place instanceof InMemory memory) {
      return memory.batch().byteSize();
    }
    return place instanceof OwnFile own ? own.rowSet().bytes() : ((Spilled) place).slice().length();
  }

  /** The rows, with each requested column read as the one that the function gives. */
  SortedRows open(TableFiles files, UnaryOperator<Column> asStaged) {
    if (place instanceof InMemory memory) {
      return new MemoryRows(memory.columns(), memory.batch(), minKey, maxKey, asStaged);
    }
    FileSlice slice =
        place instanceof OwnFile own ? files.slice(own.rowSet()) : ((Spilled) place).slice();
    return FileRows.all(slice, minKey, maxKey).reading(asStaged);
  }
}
