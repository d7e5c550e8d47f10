package dev.nyala.spark.table;

import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.write.DataFrameWrite;
import dev.nyala.spark.write.Destination;

/** A table that gets its name only once it has its rows, so that a failed load leaves nothing. */
public record NewTable(Warehouse warehouse, TableName name, TableSpec spec) {
  public void createWith(DataFrameWrite rows) {
    StoredTable table = warehouse.createUnnamed(name, spec);
    try {
      rows.into(Destination.of(table));
      balance(table, rows);
      warehouse.publish(table);
    } catch (Exception failure) {
      warehouse.discard(table);
      throw failure;
    }
  }

  /** Picks the ranges from a table's first rows, if its properties ask for that. */
  static void balance(StoredTable table, DataFrameWrite loaded) {
    Setting.RANGE_TARGET_ROWS
        .in(table.latest().definition().properties())
        .ifPresent(
            target ->
                Repartition.balance(
                    table, target, new SparkTaskRunner(loaded.rows().sparkSession())));
  }
}
