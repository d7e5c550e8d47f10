package dev.nyala.cli;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import picocli.CommandLine.Parameters;

/** A command on one table. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class TableAction extends Action {
  @Parameters(
      index = "0",
      paramLabel = "STORE",
      description = "The directory that holds the tables.")
  String store;

  @Parameters(index = "1", paramLabel = "TABLE", description = "As namespace.table, or table.")
  String tableName;

  /** Returns whether all was well. */
  abstract boolean run(StoredTable table);

  @Override
  final boolean run() {
    return run(store(store).table(TableName.parse(tableName)));
  }
}
