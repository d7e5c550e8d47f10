package dev.nyala.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.log.Words;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file system that Nyala knows nothing of. */
class OtherFileSystemsTest extends FileStoreContract {
  @TempDir Path directory;

  /** Its rename overwrites, like that of POSIX. */
  public static class Overwriting extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("other:///");
    }
  }

  /** Its rename fails if the name is taken, like that of HDFS. */
  public static class Careful extends Overwriting {
    @Override
    public synchronized boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      return !exists(to) && super.rename(from, to);
    }
  }

  private FileStore open(Class<?> fileSystem, boolean vouchedFor) {
    Configuration configuration = new Configuration();
    configuration.set("fs.other.impl", fileSystem.getName());
    configuration.setBoolean("fs.other.nyala.atomic-rename", vouchedFor);
    configuration.set("fs.other.password", "hunter2");
    return FileStores.open("other://" + directory, configuration);
  }

  @Override
  protected FileStore store() {
    return open(Careful.class, true).child("store");
  }

  @Test
  void isRefusedForCommitsButHoldsPlainFiles() {
    FileStore store = open(Careful.class, false);
    assertThatThrownBy(() -> Words.count(Words.log(store), 1))
        .isInstanceOf(NotWrittenException.class)
        .hasMessageContaining("fs.other.nyala.atomic-rename=true");
    assertThat(directory).isEmptyDirectory();
    store.overwrite("manifest", new byte[] {1});
    assertThat(store.read("manifest")).contains(new byte[] {1});
  }

  @Test
  void aRenameThatOverwritesIsFoundOutBeforeAnyCommit() {
    assertThatThrownBy(() -> Words.count(Words.log(open(Overwriting.class, true)), 1))
        .isInstanceOf(NotWrittenException.class)
        .hasMessageContaining("overwrote a file");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void settingsDoNotPrint() {
    assertThat(store().toString()).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "other://key:hunter2@bucket/store",
        "other://key:hunter2/+x@bucket/store",
        "other://host/store?sv=1&sig=hunter2"
      })
  void credentialsInALocationAreRefusedAndNotRepeated(String location) {
    assertThatThrownBy(() -> FileStores.open(location, new Configuration()))
        .hasMessageContaining("holds credentials")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anUnknownSchemeGetsAdvice() {
    assertThatThrownBy(() -> FileStores.open("nofs://host:1/a@b", new Configuration()))
        .hasMessageContainingAll("nofs://host:1/a@b", "s3a:");
  }
}
