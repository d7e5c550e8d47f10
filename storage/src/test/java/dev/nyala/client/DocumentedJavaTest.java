package dev.nyala.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the manual's Java blocks as one method, and runs it with its assertions on. */
class DocumentedJavaTest {
  @Test
  void theManualsCodeRuns(@TempDir Path directory) throws Exception {
    String blocks =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/java-api.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    String imports =
        Stream.of(
                "dev.nyala.client",
                "dev.nyala.schema",
                "dev.nyala.filter",
                "java.util",
                "java.util.stream",
                "java.time")
            .map("import %s.*;"::formatted)
            .collect(Collectors.joining());
    Path source =
        Files.writeString(
            directory.resolve("Manual.java"),
            imports + "public class Manual { public static void run(String uri) {" + blocks + "}}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    String store = directory.resolve("store").toString();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
      loader.setClassAssertionStatus("Manual", true);
      loader.loadClass("Manual").getMethod("run", String.class).invoke(null, store);
    }

    assertThat(Store.open(store).table("db.metrics").history())
        .last()
        .extracting(Table.Commit::operation)
        .isEqualTo("rollback");
  }
}
