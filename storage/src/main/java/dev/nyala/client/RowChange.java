package dev.nyala.client;

import dev.nyala.internal.scan.ChangeType;
import dev.nyala.schema.Operation;

/**
 * How one key differs between two versions.
 *
 * @param operation INSERT, UPDATE or DELETE
 * @param row as it is after; a deleted one as it was before
 */
public record RowChange(Operation operation, Row row) {
  static RowChange of(RowBatch batch, int row) {
    return new RowChange(
        Operation.valueOf(ChangeType.values()[(int) batch.extra(row)].name()), batch.row(row));
  }
}
