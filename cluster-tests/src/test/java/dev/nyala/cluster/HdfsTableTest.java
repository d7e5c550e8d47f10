package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Backup;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.restore.Restore;
import dev.nyala.schema.TableName;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageStatistics;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

class HdfsTableTest {
  private static final int ROWS = 30_000;
  private static final int TABLETS = 6;

  private final String store = Hdfs.newDirectory();
  private final SparkSession spark = LocalSpark.on(store);

  private StoredTable table() {
    return Warehouse.open(store, new Configuration()).table(TableName.parse("db.t"));
  }

  /** The hosts that Spark prefers for each task of a whole scan. */
  private List<List<String>> preferredHosts() {
    RDD<?> scan = spark.table("db.t").queryExecution().toRdd();
    return IntStream.range(0, scan.getNumPartitions())
        .mapToObj(
            task ->
                CollectionConverters.asJava(spark.sparkContext().getPreferredLocs(scan, task))
                    .stream()
                    .map(place -> place.host())
                    .toList())
        .toList();
  }

  /**
   * The share of the table's bytes that the name node has on their tablet's first preferred host.
   */
  private double localShare(int replicas) throws IOException {
    List<List<String>> preferred = preferredHosts();
    StoredTable table = table();
    FileSystem hdfs = Hdfs.CLUSTER.getFileSystem();
    assertThat(preferred)
        .hasSize(TABLETS)
        .containsExactlyInAnyOrderElementsOf(
            table.latest().tablets().stream().map(Tablet::hosts).toList());
    long local = 0;
    long all = 0;
    for (Tablet tablet : table.latest().tablets()) {
      for (RowSet rowSet : tablet.rowSets()) {
        Path file = new Path(table.files().directory().describe(rowSet.file()));
        assertThat((int) hdfs.getFileStatus(file).getReplication()).isEqualTo(replicas);
        for (BlockLocation block : hdfs.getFileBlockLocations(file, 0, rowSet.bytes())) {
          all += block.getLength();
          local +=
              List.of(block.getHosts()).contains(tablet.hosts().get(0)) ? block.getLength() : 0;
        }
      }
    }
    return (double) local / all;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aTabletStaysOnTheHostThatSparkPrefers(int replicas) throws IOException {
    LocalSpark.load(spark, ROWS, 3, TABLETS, replicas);
    double loaded = localShare(replicas);
    IntStream.of(9000, 6000, 3000).forEach(limit -> LocalSpark.zero(spark, limit));
    double upserted = localShare(replicas);
    System.out.printf(
        "Local bytes with %d replicas: %.1f%% loaded, %.1f%% after upserts%n",
        replicas, 100 * loaded, 100 * upserted);
    assertThat(List.of(loaded, upserted)).allMatch(share -> share >= 0.9);

    long before = nameNodeCalls();
    preferredHosts();
    assertThat(nameNodeCalls() - before).isPositive().isLessThan(table().files().list().size());
    LocalSpark.check(spark.table("db.t"), ROWS, 9000);
  }

  private static long nameNodeCalls() {
    StorageStatistics calls = FileSystem.getGlobalStorageStatistics().get("DFSOpsCountStatistics");
    return Stream.of(
            "op_open",
            "op_get_file_status",
            "op_get_file_block_locations",
            "op_list_status",
            "op_list_located_status")
        .mapToLong(calls::getLong)
        .sum();
  }

  @Test
  void readsAndWritesCarryOnWithADatanodeStopped() throws Exception {
    LocalSpark.load(spark, ROWS, 2, 2, 3);
    String host = preferredHosts().get(0).get(0);
    int index =
        Hdfs.CLUSTER.getDataNodes().stream()
            .map(node -> node.getDatanodeId().getHostName())
            .toList()
            .indexOf(host);
    MiniDFSCluster.DataNodeProperties stopped = Hdfs.CLUSTER.stopDataNode(index);
    try {
      LocalSpark.zero(spark, 5000);
      LocalSpark.check(spark.table("db.t"), ROWS, 5000);
    } finally {
      Hdfs.CLUSTER.restartDataNode(stopped, true);
      Hdfs.CLUSTER.waitActive();
    }
  }

  @Test
  void aBackupMovesBetweenFileSystems(@TempDir java.nio.file.Path local) {
    LocalSpark.load(spark, ROWS, 2, 2, 2);
    String backups = local.resolve("backups").toString();
    Backup.run(spark, new BackupOptions(store, backups, "db.t")).requireSuccess();
    LocalSpark.zero(spark, 5000);
    Backup.run(spark, new BackupOptions(store, backups, "db.t")).requireSuccess();

    String localStore = local.resolve("store").toString();
    String hdfsBackups = Hdfs.newDirectory();
    Restore.run(spark, new RestoreOptions(localStore, backups, "db.t")).requireSuccess();
    Backup.run(spark, new BackupOptions(localStore, hdfsBackups, "db.t")).requireSuccess();
    Restore.run(spark, new RestoreOptions(store, hdfsBackups, "db.t").tableSuffix("_back"))
        .requireSuccess();
    LocalSpark.check(spark.table("db.t_back"), ROWS, 5000);
  }
}
