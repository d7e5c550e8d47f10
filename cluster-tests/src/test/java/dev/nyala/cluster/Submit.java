package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs the scripts of {@code submit-scripts} with the built jars.
 *
 * @param environment picks the Spark
 * @param options for spark-submit
 */
record Submit(Map<String, String> environment, List<String> options) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String CONNECTOR = ROOT.resolve("datasource/target/nyala-spark.jar").toString();
  static final String PROGRAMS =
      ROOT.resolve("cluster-tests/target/nyala-cluster-tests.jar").toString();

  /** These runs are too short to repay the optimising compiler. */
  static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  record Result(int exitCode, String output) {
    String succeeded() {
      assertThat(exitCode).as("%s", output).isZero();
      return output;
    }
  }

  /** The Spark of that version that the scripts fetch. */
  static Submit spark(String version) {
    return new Submit(Map.of("SPARK_VERSION", version), List.of()).quick();
  }

  Submit quick() {
    return with("--driver-java-options", QUICK_JVM)
        .set("spark.ui.enabled", "false")
        .set("spark.sql.shuffle.partitions", "2");
  }

  Submit with(String... more) {
    return new Submit(environment, Stream.concat(options.stream(), Stream.of(more)).toList());
  }

  Submit set(String name, Object value) {
    return with("--conf", name + "=" + value);
  }

  Submit withCatalog(String store) {
    return set("spark.sql.extensions", "dev.nyala.spark.NyalaExtensions")
        .set("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog")
        .set("spark.sql.catalog.nyala.store", store);
  }

  Result program(Class<?> main, String... arguments) throws IOException, InterruptedException {
    return with("--class", main.getName(), PROGRAMS).with(arguments).run("spark-submit.sh");
  }

  /** Runs backup.sh or restore.sh. */
  Result job(String script, String store, String backups, String table)
      throws IOException, InterruptedException {
    return with("--", "--store", store, "--rootPath", backups, table).run(script);
  }

  Result run(String script) throws IOException, InterruptedException {
    Path log = newLog(script);
    Process process = start(script, log);
    if (!process.waitFor(10, TimeUnit.MINUTES)) {
      process.destroyForcibly();
    }
    return new Result(process.waitFor(), Files.readString(log));
  }

  Process start(String script, Path log) throws IOException {
    List<String> command =
        Stream.concat(
                Stream.of(ROOT.resolve("submit-scripts").resolve(script).toString()),
                options.stream())
            .toList();
    return start(command, environment, log);
  }

  static Process start(List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().remove("SPARK_HOME");
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().putAll(environment);
    return builder.start();
  }

  static Path newLog(String name) throws IOException {
    return Files.createTempFile(
        Files.createDirectories(ROOT.resolve("cluster-tests/target/submitted")), name, ".log");
  }
}
