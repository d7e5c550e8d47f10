package dev.nyala.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.DamagedFileException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of file store must do. */
public abstract class FileStoreContract {
  private static final byte[] CONTENT = {1, 2, 3, 4, 5};

  /** An empty store; the same one throughout a test. */
  protected abstract FileStore store();

  private void write(String path) {
    try (Output out = store().create(path, Placement.ANYWHERE)) {
      out.write(CONTENT, 0, 2);
      out.write(CONTENT, 2, 3);
      assertThat(out.position()).isEqualTo(5);
      out.finish();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b/file", "two words/100%25 + #1?.txt", "1-impala%3A%3Adb.t/.hidden"})
  void readsBackWhatWasWritten(String path) {
    write(path);
    byte[] part = new byte[4];
    try (Input in = store().open(path, CONTENT.length)) {
      in.readFully(2, part, 1, 3);
    }
    int slash = path.lastIndexOf('/');
    assertThat(part).containsExactly(0, 3, 4, 5);
    assertThat(store().exists(path)).isTrue();
    assertThat(store().child(path.substring(0, slash)).read(path.substring(slash + 1)))
        .contains(CONTENT);
    assertThat(store().names(path.substring(0, slash))).containsExactly(path.substring(slash + 1));
    assertThat(store().list(path.substring(0, slash)))
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.name()).isEqualTo(path.substring(slash + 1));
              assertThat(entry.bytes()).isEqualTo(5);
            });
  }

  @Test
  void missingThingsAreEmpty() {
    assertThat(store().read("no/file")).isEmpty();
    assertThat(store().exists("no/file")).isFalse();
    assertThat(store().list("no")).isEmpty();
    store().delete("no/file");
    assertThat(store().list("")).isEmpty();
  }

  @Test
  void namesAMissingOrShortFile() {
    write("short");
    for (String path : List.of("short", "missing")) {
      assertThatThrownBy(
              () -> {
                try (Input in = store().open(path, 9)) {
                  in.readFully(3, new byte[6], 0, 6);
                }
              })
          .isInstanceOf(DamagedFileException.class)
          .hasMessageContaining(store().describe(path));
    }
  }

  @Test
  void discardsAnUnfinishedFile() {
    try (Output out = store().create("file", Placement.ANYWHERE)) {
      out.write(CONTENT, 0, 5);
    }
    assertThat(store().exists("file")).isFalse();
  }

  @Test
  void exactlyOneOfManyCreatesWins() {
    for (int round = 0; round < 5; round++) {
      String path = "race/" + round;
      List<Boolean> won =
          Threads.all(4, writer -> store().createIfAbsent(path, new byte[] {(byte) writer}));
      assertThat(won).containsOnlyOnce(true);
      assertThat(store().read(path)).contains(new byte[] {(byte) won.indexOf(true)});
    }
    assertThat(store().list("race"))
        .extracting(FileStore.Entry::name)
        .containsExactly("0", "1", "2", "3", "4");
  }

  @Test
  void overwritesAndDeletes() {
    store().overwrite("a/b/file", new byte[] {9});
    store().overwrite("a/b/file", CONTENT);
    write("ab");
    assertThat(store().read("a/b/file")).contains(CONTENT);
    assertThat(store().list(""))
        .extracting(FileStore.Entry::isDirectory)
        .containsExactly(true, false);
    store().delete("a");
    assertThat(store().list("")).extracting(FileStore.Entry::name).containsExactly("ab");
  }

  @Test
  void worksAfterBeingSentToATask() throws Exception {
    write("a/file");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(store().child("a"));
    }
    FileStore copy =
        (FileStore)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(copy.read("file")).contains(CONTENT);
    assertThat(copy).isEqualTo(store().child("a"));
  }
}
