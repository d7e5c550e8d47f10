package dev.nyala.spark.table;

import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.TableCapability;

/**
 * The table behind a DataFrame that was loaded. A view of it takes INSERT, as kudu-spark's does.
 */
public final class LoadedTable extends NyalaTable {
  public LoadedTable(Warehouse warehouse, StoredTable stored) {
    super(warehouse, stored, stored.latest(), false);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return withBatchWrites(super.capabilities());
  }
}
