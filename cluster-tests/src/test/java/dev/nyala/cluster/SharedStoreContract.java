package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.io.FileStoreContract;
import dev.nyala.internal.io.Threads;
import dev.nyala.internal.log.Log;
import dev.nyala.internal.log.Words;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a file store that several machines share must do, beyond single files. */
abstract class SharedStoreContract extends FileStoreContract {
  @Test
  void racingWritersLoseNoCommit() {
    Threads.all(
        3,
        writer -> {
          Log<List<String>> log = Words.log(store());
          IntStream.range(0, 6).forEach(i -> log.commit(Words.add(writer + "." + i)));
          return writer;
        });
    Words.log(store()).truncate(15, Set.of());
    assertThat(Words.log(store()).latest()).hasSize(18).doesNotHaveDuplicates();
  }

  @Test
  void aStaleClientFindsItsWayPastATruncation() {
    Log<List<String>> stale = Words.log(store());
    Words.count(stale, 1);
    Words.count(Words.log(store()), 3);
    Words.log(store()).truncate(3, Set.of());
    assertThat(stale.commit(Words.add("4"))).isEqualTo(Words.upTo(4));
  }
}
