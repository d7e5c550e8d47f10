package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One set of jars on every Spark. */
class SparkVersionsIT {
  @TempDir Path directory;

  private String store() {
    return directory.resolve("store").toString();
  }

  static Stream<String> versions() {
    return Stream.of(System.getProperty("spark.versions", "4.0.5,4.1.4,4.3.0").split(",", -1));
  }

  @ParameterizedTest
  @MethodSource("versions")
  void theSmokeSuitePasses(String version) throws Exception {
    Submit spark = Submit.spark(version).with("--master", "local[2]");
    Submit.Result smoke =
        spark
            .with("--jars", Submit.CONNECTOR)
            .withCatalog(store())
            .program(Smoke.class, directory.resolve("scratch").toString());
    assertThat(smoke.succeeded()).contains("Passed on Spark " + version);
    Tables.backUpAndRestore(spark, store(), "db.metrics", directory);
  }

  @Test
  void theJobsRunWhereTheConnectorIsInstalledWithSpark() throws Exception {
    Submit spark =
        Submit.spark("4.0.5").with("--master", "local[2]", "--driver-class-path", Submit.CONNECTOR);
    spark.withCatalog(store()).program(BulkWrite.class, "load").succeeded();
    Tables.backUpAndRestore(spark, store(), "db.bulk", directory);
  }

  @Test
  void sparkThreeGetsAPlainMessage() throws Exception {
    Submit spark = Submit.spark("3.5.10").with("--master", "local[1]");
    Submit connector = spark.with("--jars", Submit.CONNECTOR);
    List<Submit.Result> results =
        List.of(
            connector.program(Smoke.class, "unused"),
            connector.withCatalog(store()).program(BulkWrite.class, "load"),
            spark.job("backup.sh", store(), store(), "t"));
    assertThat(results)
        .allSatisfy(
            result -> {
              assertThat(result.exitCode()).isPositive();
              assertThat(result.output())
                  .contains("Nyala runs on Spark 4.0 to 4.3, and this is Spark 3.5.10");
            });
  }
}
