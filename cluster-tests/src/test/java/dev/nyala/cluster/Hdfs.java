package dev.nyala.cluster;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** One HDFS for all of a JVM's tests: a name node and five datanodes with distinct host names. */
final class Hdfs {
  static final List<String> HOSTS = List.of("node1", "node2", "node3", "node4", "node5");
  static final MiniDFSCluster CLUSTER = start();

  private Hdfs() {}

  private static MiniDFSCluster start() {
    Configuration configuration = new Configuration();
    // Under load HDFS may overrule a writer's choice of datanodes, and a small cluster is always
    // uneven.
    configuration.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    try {
      MiniDFSCluster cluster =
          new MiniDFSCluster.Builder(configuration, new File("target/hdfs").getAbsoluteFile())
              .numDataNodes(HOSTS.size())
              .hosts(HOSTS.toArray(String[]::new))
              .storagesPerDatanode(1)
              .build();
      cluster.waitActive();
      return cluster;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The location of a directory that nobody has used. */
  static String newDirectory() {
    return "hdfs://127.0.0.1:%d/%s".formatted(CLUSTER.getNameNodePort(), UUID.randomUUID());
  }
}
