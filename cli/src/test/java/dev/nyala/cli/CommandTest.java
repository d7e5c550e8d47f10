package dev.nyala.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nyala.backup.Site;
import dev.nyala.internal.table.StoredTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands on a site whose table t has the keys 1, 2 and 150. */
abstract class CommandTest {
  @TempDir Path directory;
  Site site;
  StoredTable table;
  String store;

  @BeforeEach
  void createTable() {
    site = new Site(directory);
    table = site.create("t", 1, 2, 150);
    store = directory.resolve("store").toString();
  }

  /** What the command prints, on either stream, after checking its exit code. */
  static String exits(int code, String... args) {
    StringWriter printed = new StringWriter();
    PrintWriter writer = new PrintWriter(printed, true);
    assertThat(Nyala.execute(writer, writer, args)).as("%s", printed).isEqualTo(code);
    return printed.toString();
  }

  static String ok(String... args) {
    return exits(0, args);
  }

  /** What the command prints with --json, which must be one JSON value and nothing else. */
  static JsonNode json(String... args) {
    return Predicates.json(
        ok(Stream.concat(Stream.of(args), Stream.of("--json")).toArray(String[]::new)));
  }
}
