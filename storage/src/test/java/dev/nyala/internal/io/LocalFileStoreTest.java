package dev.nyala.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.NyalaException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalFileStoreTest extends FileStoreContract {
  private static final Configuration NO_SETTINGS = new Configuration(false);

  @TempDir Path directory;

  @Override
  protected FileStore store() {
    return FileStores.open(directory.resolve("store").toString(), NO_SETTINGS);
  }

  private static String root(String location) {
    return FileStores.open(location, NO_SETTINGS).describe("");
  }

  @Test
  void everySpellingOfADirectoryIsOneStore() {
    Path store = directory.resolve("my store+1");
    String relative = Path.of("").toAbsolutePath().relativize(store).toString();
    assertThat(
            List.of(
                " " + store + "/ ",
                relative,
                store + "/x/..",
                "file:" + store,
                "FILE://localhost" + store,
                store.toUri().toString()))
        .allSatisfy(spelling -> assertThat(root(spelling)).isEqualTo(store.toString()));
    assertThat(root("~/store")).isEqualTo(System.getProperty("user.home") + "/store");
  }

  @Test
  void aPercentSignIsItselfInAPathAndWhereSuchADirectoryExists() throws IOException {
    assertThat(root(directory + "/a%20b")).endsWith("/a%20b");
    assertThat(root("file:" + directory + "/100%")).endsWith("/100%");
    assertThat(root("file:" + directory + "/a%20b/store")).endsWith("/a b/store");
    Files.createDirectory(directory.resolve("a%20b"));
    assertThat(root("file:" + directory + "/a%20b/store")).endsWith("/a%20b/store");
  }

  /** Else a directory that holds it would pass for empty, and be removed. */
  @Test
  @EnabledOnOs(value = OS.LINUX, disabledReason = "Others refuse such a name")
  void listsAFileWhoseNameIsNotInTheLocalesEncoding() throws Exception {
    Path store = Files.createDirectory(directory.resolve("store"));
    new ProcessBuilder("sh", "-c", "printf abc > \"$(printf 'r\\351sum\\351')\"")
        .directory(store.toFile())
        .start()
        .waitFor();
    assertThat(store().list("")).extracting(FileStore.Entry::bytes).containsExactly(3L);
  }

  @Test
  void refusesLocationsThatNameNoDirectory() {
    assertThatThrownBy(() -> root(" "))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("empty");
    assertThatThrownBy(() -> root("file://data/store")).hasMessageContaining("three slashes");
  }

  @Test
  void explainsAFileInPlaceOfADirectory() throws IOException {
    Files.createFile(directory.resolve("store"));
    assertThatThrownBy(() -> store().createIfAbsent("log/0", new byte[1]))
        .isInstanceOf(NotWrittenException.class)
        .hasMessageContainingAll(directory.toString(), "is a file");
    assertThatThrownBy(() -> store().list("")).hasMessageContaining("is a file");
  }

  @ParameterizedTest
  @CsvSource({
    "No space left on device, disk is full",
    "Read-only file system, is read-only",
    "Permission denied, Run as a user"
  })
  void explainsTheSystemsRefusals(String reason, String advice) {
    assertThat(
            Failures.notWritten("/data/f", new FileNotFoundException("/data/f (" + reason + ")")))
        .hasMessageContainingAll("/data/f", advice);
  }

  @Test
  void filesTakeTheDirectorysPermissions() throws IOException {
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwx---"));
    store().createIfAbsent("log/0", new byte[1]);
    assertThat(Files.getPosixFilePermissions(directory.resolve("store/log")))
        .isEqualTo(PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(Files.getPosixFilePermissions(directory.resolve("store/log/0")))
        .isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
  }

  @Test
  void anInterruptedReaderDoesNotBreakTheFileForOthers() {
    store().createIfAbsent("file", new byte[] {7});
    byte[] read = new byte[1];
    try (Input in = store().open("file", 1)) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> in.readFully(0, read, 0, 1)).isInstanceOf(NyalaException.class);
      assertThat(Thread.interrupted()).isTrue();
      in.readFully(0, read, 0, 1);
    }
    assertThat(read).containsExactly(7);
  }
}
