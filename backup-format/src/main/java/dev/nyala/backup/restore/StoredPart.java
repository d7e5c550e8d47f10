package dev.nyala.backup.restore;

import dev.nyala.backup.format.PartFile;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.scan.FileRows;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.io.Serializable;

/**
 * A file of a chain, with what is needed to read it under a later schema.
 *
 * @param schema the table's when the file was written
 */
record StoredPart(FileStore directory, PartFile file, Schema schema) implements Serializable {
  /**
   * Its rows, in which a column that a rollback has since narrowed reads as its initial default.
   */
  FileRows rows() {
    return FileRows.all(file.slice(directory), file.minKey(), file.maxKey())
        .reading(this::readable);
  }

  /**
   * Such a rollback rewrote every row, so none of the values that are left out is still current.
   */
  private Column readable(Column column) {
    boolean fits =
        schema.find(column.id()).map(stored -> stored.type().widensTo(column.type())).orElse(true);
    return fits ? column : HiddenColumns.constant(column, column.initialDefault());
  }
}
