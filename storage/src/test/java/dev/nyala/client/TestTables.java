package dev.nyala.client;

import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.write.SharedCommit;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Stager;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Lets tests reach one table through both the public API and storage's own. */
public final class TestTables {
  /** A table keyed by the INT column k, with the STRING column v. */
  public static final TableSpec KV =
      TableSpec.builder()
          .column("k", ColumnType.Scalar.INT)
          .column("v", ColumnType.Scalar.STRING)
          .primaryKey("k")
          .build();

  private TestTables() {}

  public static Warehouse warehouse(Path directory, Clock clock) {
    return Warehouse.open(FileStores.open(directory.toString(), new Configuration(false)), clock);
  }

  /** The same table as another process would have it, with no caches or locks in common. */
  public static StoredTable reopen(StoredTable table, Clock clock) {
    return new StoredTable(
        table.id(), table.name(), new TableLog(table.files().directory(), clock, () -> {}));
  }

  public static Table client(StoredTable table) {
    return new Table(table, new SharedCommit());
  }

  /** Names and values in turn; a value may be null. */
  public static Map<String, Object> row(Object... namesAndValues) {
    Map<String, Object> row = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      row.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return row;
  }

  /** Each row's values, in key order. */
  public static List<List<Object>> contents(Table table) {
    return table.scan().inKeyOrder().rows().map(Row::values).toList();
  }

  /** Stages rows as a task would, each with a value for each of the write's columns. */
  public static Staged stage(Write write, int partition, List<? extends List<?>> rows) {
    List<Column> columns = write.columns();
    try (Stager stager = write.plan().open(partition)) {
      for (int from = 0; from < rows.size(); from += 1000) {
        Batch batch = Batch.of(columns, 0);
        for (List<?> row : rows.subList(from, Math.min(rows.size(), from + 1000))) {
          for (int i = 0; i < columns.size(); i++) {
            Values.append(batch.vector(i), columns.get(i).type(), row.get(i));
          }
          batch.setSize(batch.size() + 1);
        }
        stager.add(batch);
      }
      return stager.finish();
    }
  }
}
