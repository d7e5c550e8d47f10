package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.Mutation;
import dev.nyala.client.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads and changes tables through the Java client, to check what Spark jobs did. */
final class Tables {
  private Tables() {}

  static List<List<Object>> rows(String store, String table) {
    return Store.open(store)
        .table(table)
        .scan()
        .inKeyOrder()
        .rows()
        .map(dev.nyala.client.Row::values)
        .toList();
  }

  /**
   * Takes a full and an incremental backup of a table whose key is k, restores it elsewhere and
   * compares.
   */
  static void backUpAndRestore(Submit spark, String store, String table, Path directory)
      throws Exception {
    String backups = directory.resolve("backups").toString();
    String restored = directory.resolve("restored").toString();
    spark.job("backup.sh", store, backups, table).succeeded();
    Store.open(store)
        .table(table)
        .write(Mutation.delete(Map.of("k", 20L)), Mutation.insert(Map.of("k", -1L)));
    assertThat(spark.job("backup.sh", store, backups, table).succeeded())
        .containsIgnoringCase("incremental");
    spark.job("restore.sh", restored, backups, table).succeeded();
    assertThat(rows(restored, table)).isEqualTo(rows(store, table));
  }
}
