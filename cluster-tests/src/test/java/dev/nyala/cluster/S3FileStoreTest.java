package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.io.NotWrittenException;
import dev.nyala.internal.log.Log;
import dev.nyala.internal.log.Words;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class S3FileStoreTest extends SharedStoreContract {
  private final String location = S3.newDirectory();
  private final FileStore store = FileStores.open(location, S3.configuration());

  @Override
  protected FileStore store() {
    return store;
  }

  @Test
  void aCommitIsOnePutAndAFewSmallReads() {
    Log<List<String>> log = Words.log(store);
    Words.count(log, 1);
    assertThat(S3.requestsOf(log::latest)).containsExactly("HEAD", "GET");
    assertThat(S3.requestsOf(() -> Words.count(log, 1)))
        .containsExactly("HEAD", "GET", "HEAD", "GET", "PUT", "GET");
  }

  @Test
  void aWriterThatLosesToItsOwnRepeatedRequestCommitsOnce() {
    S3.loseNextCommitReply();
    assertThat(S3.requestsOf(() -> Words.count(Words.log(store), 1)))
        .filteredOn("PUT"::equals)
        .hasSize(4);
    assertThat(Words.log(store).latest()).isEqualTo(Words.upTo(0));
  }

  @Test
  void aServerThatIgnoresTheConditionIsRefusedBeforeAnyCommit() {
    FileStore careless = FileStores.open(location + "/" + S3.CARELESS, S3.configuration());
    assertThatThrownBy(() -> Words.count(Words.log(careless), 1))
        .isInstanceOf(NotWrittenException.class)
        .hasMessageContaining("the server overwrote a file");
    assertThat(careless.list("")).isEmpty();
  }

  @Test
  void aBareBucketIsAStore() {
    FileStore bucket =
        FileStores.open("s3a://" + URI.create(location).getAuthority(), S3.configuration());
    Words.count(Words.log(bucket.child("words")), 1);
    assertThat(Words.log(bucket.child("words")).latest()).isEqualTo(Words.upTo(0));
  }

  @Test
  void storesInOneBucketDoNotShareCredentials() {
    Words.count(Words.log(store), 1);
    Configuration wrong = S3.configuration();
    wrong.set("fs.s3a.access.key", "ANOTHERKEY");
    assertThatThrownBy(() -> Words.log(FileStores.open(location, wrong)).latest())
        .hasMessageContainingAll(location, "permission denied");
    assertThat(store.toString()).doesNotContain(S3.SECRET_KEY, S3.ACCESS_KEY);
  }
}
