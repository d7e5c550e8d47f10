package dev.nyala.internal.scan;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * The net changes between two states of the same keys: usually one tablet at two versions. It holds
 * all that a task needs, and reads only row sets that differ.
 *
 * @param columns columns of the later schema
 */
public record ChangeScan(
    TableFiles files,
    Schema schemaBefore,
    List<RowSet> before,
    Schema schemaAfter,
    List<RowSet> after,
    List<Column> columns)
    implements Serializable {

  /** Leaves out the row sets that both sides have in the same state. */
  public ChangeScan {
    Set<RowSet> unchanged = new HashSet<>(before);
    unchanged.retainAll(new HashSet<>(after));
    before = before.stream().filter(rowSet -> !unchanged.contains(rowSet)).toList();
    after = after.stream().filter(rowSet -> !unchanged.contains(rowSet)).toList();
  }

  /** Whether it is plain, without reading, that nothing changed. */
  public boolean isEmpty() {
    return before.isEmpty() && after.isEmpty();
  }

  public List<String> hosts() {
    return Tablet.hostsOf(after.isEmpty() ? before : after);
  }

  /**
   * Reads the changes in key order. Batches have one more vector than there are columns: the
   * ordinal of the row's {@link ChangeType}. A deleted row has its values at the earlier version.
   */
  public BatchReader open() {
    return new ChangeReader(this);
  }

  /** The rows that are live only before, then those live only after: one source per row set. */
  List<FileRows> sources() {
    return Stream.concat(
            before.stream().map(rowSet -> liveOnlyIn(rowSet, after).reading(this::asItWasBefore)),
            after.stream().map(rowSet -> liveOnlyIn(rowSet, before)))
        .toList();
  }

  private FileRows liveOnlyIn(RowSet rowSet, List<RowSet> otherSide) {
    Optional<RowSet> twin = otherSide.stream().filter(rowSet::isSameAs).findFirst();
    if (twin.isEmpty()) {
      return FileRows.live(files, rowSet);
    }
    return FileRows.of(
        files,
        rowSet,
        Condition.TRUE,
        () ->
            RoaringBitmap.or(
                files.dead(rowSet), RoaringBitmap.flip(files.dead(twin.get()), 0L, rowSet.rows())));
  }

  /**
   * A rollback can narrow a column, or bring back one that was dropped after it was widened. The
   * earlier files' values may then not fit it.
   */
  private Column asItWasBefore(Column column) {
    boolean fits =
        column.id() == HiddenColumns.VERSION.id()
            || schemaBefore
                .find(column.id())
                .filter(old -> old.type().widensTo(column.type()))
                .isPresent();
    return fits ? column : HiddenColumns.constant(column, column.initialDefault());
  }

  /** Reads as far as the first change. */
  public boolean hasRows() {
    try (BatchReader changes = open()) {
      return changes.next() != null;
    }
  }
}
