package dev.nyala.backup.restore;

import dev.nyala.backup.load.Rows;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.function.Consumer;

/** A chain as something to restore from, whether Nyala or Kudu wrote it. */
sealed interface Source permits OwnSource, KuduSource {
  /** The table's definition at the last backup. */
  TableSpec spec();

  /**
   * Gives a table the definition and the rows of the last backup, in place of all that it had.
   *
   * @param check sees the version that would be replaced, and may refuse it
   */
  void replace(StoredTable table, TableSpec spec, Consumer<Snapshot> check);

  /** Applies the backups from that place on to a table that equals the one before it. */
  void advance(StoredTable table, Snapshot standby, int from, TableSpec spec);

  /**
   * The chain's rows, each with its {@link RowAction}, checked against their checksums. Where a key
   * comes twice, the later wins.
   *
   * @param columns of {@link #spec}, perhaps with wider types
   */
  List<Rows> rows(List<Column> columns);
}
