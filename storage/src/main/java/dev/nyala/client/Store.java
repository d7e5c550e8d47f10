package dev.nyala.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.SharedCommit;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * A directory of tables, for applications without Spark. Thread-safe; there is nothing to close.
 */
public final class Store {
  private final Warehouse warehouse;
  private final Cache<String, SharedCommit> commits =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  Store(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  /** Opens the store at a path or Hadoop URI. It comes into being with its first table. */
  public static Store open(String uri) {
    return open(uri, new Configuration());
  }

  public static Store open(String uri, Configuration hadoop) {
    return new Store(Warehouse.open(uri, hadoop));
  }

  public List<TableName> tables() {
    return warehouse.tables();
  }

  /** A name is {@code namespace.table}, or {@code table} in the namespace {@code default}. */
  public Table table(String name) {
    return open(warehouse.table(TableName.parse(name)));
  }

  public Optional<Table> findTable(String name) {
    return warehouse.find(TableName.parse(name)).map(this::open);
  }

  public Table createTable(String name, TableSpec spec) {
    return open(warehouse.create(TableName.parse(name), spec));
  }

  /** Tables that are open stay usable. */
  public void renameTable(String name, String newName) {
    warehouse.rename(TableName.parse(name), TableName.parse(newName));
  }

  /** The table can be undropped while its history lasts. */
  public void dropTable(String name) {
    warehouse.drop(TableName.parse(name), false);
  }

  /** Drops the table and frees its space at once, for good. */
  public void purgeTable(String name) {
    warehouse.drop(TableName.parse(name), true);
  }

  public Table undropTable(String name) {
    return open(warehouse.undrop(TableName.parse(name)));
  }

  private Table open(StoredTable table) {
    return new Table(table, commits.get(table.id(), id -> new SharedCommit()));
  }
}
