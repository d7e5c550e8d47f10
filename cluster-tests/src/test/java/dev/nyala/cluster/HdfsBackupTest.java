package dev.nyala.cluster;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import org.apache.hadoop.conf.Configuration;

class HdfsBackupTest extends BackupRootContract {
  @Override
  FileStore newRoot() {
    return FileStores.open(Hdfs.newDirectory(), new Configuration());
  }
}
