package dev.nyala.internal.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.WriteConflictException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.AutoRanges;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeKeys;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a commit does besides applying its rows.
 *
 * @param begin the table when the write began
 * @param replacement the definition of a table that is replaced
 * @param erased the rows that go first
 * @param emptiesTouchedRanges whether each range that gets a row loses its old ones
 * @param scanned what an UPDATE, DELETE or MERGE read
 * @param during sees each attempt's edit before the rows are applied; it may add to it, or throw
 */
record Intent(
    StoredTable table,
    Snapshot begin,
    String label,
    List<Alteration> alterations,
    @Nullable TableSpec replacement,
    Filter erased,
    boolean emptiesTouchedRanges,
    @Nullable Snapshot scanned,
    @Nullable Epoch epoch,
    @Nullable FileStore badRows,
    Consumer<Edit> during) {

  /** An application's count of its writes, which makes a repeated one harmless. */
  record Epoch(String application, long number) {}

  /** The shape that the rows go into, if the write commits on top of this snapshot. */
  TableShape shapeOn(Snapshot base) {
    TableSpec spec = replacement;
    if (spec != null) {
      return table.explained(() -> TableShape.create(spec, base.layout().nextRangeId()));
    }
    if (base.generation() != begin.generation()
        || (scanned != null && scanned.generation() != base.generation())) {
      throw conflict("it was replaced");
    }
    List<Alteration> needed =
        alterations.stream().filter(step -> !isDone(step, base.schema())).toList();
    return needed.isEmpty() ? base.shape() : table.explained(() -> base.shape().alter(needed));
  }

  /** Two writers may bring the same new column. */
  private boolean isDone(Alteration step, Schema schema) {
    return step instanceof Alteration.AddColumn add
        && begin.schema().find(add.column().name()).isEmpty()
        && schema.find(add.column().name()).isPresent();
  }

  /** The ids that staged columns have in a later schema. A column that was dropped has none. */
  List<Integer> presentIds(List<Column> staged, Schema schema) {
    List<Integer> ids = new ArrayList<>();
    for (Column column : staged) {
      boolean isNew = column.id() >= begin.definition().nextColumnId();
      Optional<Column> present = isNew ? schema.find(column.name()) : schema.find(column.id());
      if (present.isPresent()
          && (!column.type().widensTo(present.get().type())
              || (column.nullable() && !present.get().nullable()))) {
        throw conflict("its column '%s' was changed".formatted(column.name()));
      }
      ids.add(present.map(Column::id).orElse(Column.NO_ID));
    }
    return ids;
  }

  /** Where partitions are single values, overwriting one must not take its neighbours along. */
  void checkOverwritable(TableDefinition definition, Range range) {
    if (definition.autoRanges().filter(rule -> rule instanceof AutoRanges.EveryValue).isPresent()
        && !new RangeKeys(definition.rangeColumns()).isOneValue(range)) {
      throw new InvalidInputException(
          ("Nothing was written to table '%s': its range %s holds several partitions, and a dynamic overwrite would empty them all."
                  + " Name the partition to overwrite, or split the range.")
              .formatted(table.name(), RangeText.sql(definition, range)));
    }
  }

  WriteConflictException conflict(String what) {
    return new WriteConflictException(
        "Nothing was written to table '%s': %s while the %s ran. Run it again."
            .formatted(table.name(), what, label));
  }
}
