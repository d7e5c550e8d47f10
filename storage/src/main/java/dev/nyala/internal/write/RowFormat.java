package dev.nyala.internal.write;

import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of staged rows: the key in key order, the other given columns, then the hidden ones.
 *
 * @param given the key and the other columns that rows may set
 * @param operation null if each row has its own, in {@link HiddenColumns#OPERATION}
 * @param hasAbsent whether {@link HiddenColumns#ABSENT} tells which given columns a row leaves out
 * @param ignoresNull whether a row that leaves everything out meant to
 */
record RowFormat(
    List<Column> given,
    int keySize,
    @Nullable Operation operation,
    boolean hasAbsent,
    boolean ignoresNull)
    implements Serializable {
  /**
   * Stands for an id that is yet to be generated. It sorts after every stored one, as that will.
   */
  static final long PENDING_ID = Long.MAX_VALUE;

  private static final Operation[] OPERATIONS = Operation.values();

  static Operation operationAt(Vector ordinals, int row) {
    return OPERATIONS[(int) ((LongVector) ordinals).get(row)];
  }

  List<Column> keyColumns() {
    return given.subList(0, keySize);
  }

  List<Column> hidden() {
    List<Column> hidden = new ArrayList<>();
    if (operation == null) {
      hidden.add(HiddenColumns.OPERATION);
    }
    if (hasAbsent) {
      hidden.add(HiddenColumns.ABSENT);
    }
    return hidden;
  }

  /** Whether a file of such rows could serve as a row set. */
  boolean isPlain() {
    return operation != null && !operation.isDelete() && !hasAbsent;
  }

  /** The columns as files hold them. Absent values and those of deletes may be null. */
  List<Column> stored() {
    List<Column> stored = new ArrayList<>(keyColumns());
    given.stream()
        .skip(keySize)
        .forEach(column -> stored.add(isPlain() ? column : column.withNullable(true)));
    stored.addAll(hidden());
    return stored;
  }
}
