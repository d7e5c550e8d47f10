package dev.nyala.cluster;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import org.apache.hadoop.conf.Configuration;

/**
 * With conditional writes off, as under Spark 4.0, where a store cannot be on S3 but backups can.
 */
class S3BackupTest extends BackupRootContract {
  @Override
  FileStore newRoot() {
    Configuration configuration = S3.configuration();
    configuration.setBoolean("fs.s3a.create.conditional.enabled", false);
    return FileStores.open(S3.newDirectory(), configuration);
  }
}
