package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.io.NotWrittenException;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.io.Threads;
import dev.nyala.internal.log.Log;
import dev.nyala.internal.log.Words;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

class HdfsFileStoreTest extends SharedStoreContract {
  private final String location = Hdfs.newDirectory();
  private final FileStore store = FileStores.open(location, new Configuration());

  @Override
  protected FileStore store() {
    return store;
  }

  private List<String> write(String path, Placement placement) {
    try (Output out = store.create(path, placement)) {
      out.write(new byte[100], 0, 100);
      out.finish();
    }
    return store.hosts(path);
  }

  @Test
  void theFilesOfAGroupShareTheirDatanodes() {
    for (int replicas = 1; replicas <= 3; replicas++) {
      Placement placement = new Placement("tablet", replicas);
      List<List<String>> hosts =
          Threads.all(4, file -> write(UUID.randomUUID().toString(), placement));
      // A replica may be slow to report, but none may be elsewhere.
      assertThat(hosts.stream().flatMap(List::stream).distinct())
          .hasSize(replicas)
          .isSubsetOf(Hdfs.HOSTS);
    }
  }

  @Test
  void aPlainPathIsOnTheDefaultFileSystem() {
    URI uri = URI.create(location);
    Configuration configuration = new Configuration();
    configuration.set("fs.defaultFS", uri.resolve("/").toString());
    assertThat(FileStores.open(uri.getPath(), configuration).describe("f"))
        .isEqualTo(location + "/f");
  }

  @Test
  void aUserWithoutWriteAccessCanReadAndIsToldWhyNotWrite() {
    Words.count(Words.log(store), 2);
    UserGroupInformation.createUserForTesting("reader", new String[] {"readers"})
        .doAs(
            (PrivilegedAction<Object>)
                () -> {
                  Log<List<String>> log = Words.log(store);
                  assertThat(log.latest()).isEqualTo(Words.upTo(1));
                  return assertThatThrownBy(() -> Words.count(log, 1))
                      .isInstanceOf(NotWrittenException.class)
                      .hasMessageContainingAll(location, "permission denied");
                });
  }

  @Test
  void aFullQuotaIsAPlainRefusal() throws IOException {
    Words.count(Words.log(store), 1);
    Hdfs.CLUSTER.getFileSystem().setQuota(new Path(location), Long.MAX_VALUE, 1);
    assertThatThrownBy(() -> Words.count(Words.log(store), 1))
        .isInstanceOf(NotWrittenException.class)
        .hasMessageContaining("over its quota");
  }
}
