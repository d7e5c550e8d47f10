package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs the jars that the benchmarks fetch under the peers profile. */
class OtherExtensionsIT {
  private static final String NYALA = "dev.nyala.spark.NyalaExtensions";
  private static final String OTHERS =
      "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";

  @ParameterizedTest
  @ValueSource(strings = {NYALA + "," + OTHERS, OTHERS + "," + NYALA})
  void deltaAndIcebergShareASession(String extensions, @TempDir Path directory) throws Exception {
    Path peers = Submit.ROOT.resolve("benchmarks/target/peers");
    Submit.Result smoke =
        Submit.spark("4.0.5")
            .with("--master", "local[2]")
            .with(
                "--driver-class-path",
                "%s:%s/delta/*:%s/iceberg/*".formatted(Submit.CONNECTOR, peers, peers))
            .withCatalog(directory.resolve("store").toString())
            .set("spark.sql.extensions", extensions)
            .set("spark.sql.warehouse.dir", directory.resolve("delta"))
            .set(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .set("spark.databricks.delta.snapshotPartitions", 1)
            .set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
            .set("spark.sql.catalog.ice.type", "hadoop")
            .set("spark.sql.catalog.ice.warehouse", directory.resolve("iceberg"))
            .program(
                Smoke.class,
                directory.resolve("scratch").toString(),
                "CREATE TABLE d (k INT) USING delta",
                "DESCRIBE HISTORY d",
                "CREATE TABLE ice.db.i (k INT) USING iceberg",
                "ALTER TABLE ice.db.i ADD PARTITION FIELD bucket(4, k)",
                "INSERT INTO ice.db.i (k) VALUES (1)",
                "CALL ice.system.ancestors_of('db.i')");

    assertThat(smoke.succeeded()).contains("Passed");
  }
}
