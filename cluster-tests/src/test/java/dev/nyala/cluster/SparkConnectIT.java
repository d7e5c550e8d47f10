package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Needs a whole Spark distribution, such as pyspark's directory: -Dconnect.spark.home=DIRECTORY.
 */
class SparkConnectIT {
  @Test
  void theSmokeSuitePassesInAClientThatHasNoConnector(@TempDir Path directory) throws Exception {
    String home = System.getProperty("connect.spark.home", "");
    org.junit.jupiter.api.Assumptions.assumeFalse(home.isEmpty(), "connect.spark.home is not set");
    String store = directory.resolve("store").toString();
    int port = Ports.free();
    Submit spark = new Submit(Map.of("SPARK_HOME", home), List.of());
    Process server =
        spark
            .quick()
            .with("--master", "local[2]", "--jars", Submit.CONNECTOR)
            .withCatalog(store)
            .set("spark.connect.grpc.binding.address", "127.0.0.1")
            .set("spark.connect.grpc.binding.port", port)
            .with(
                "--class",
                "org.apache.spark.sql.connect.service.SparkConnectServer",
                "spark-internal")
            .start("spark-submit.sh", Submit.newLog("connect"));
    try {
      Ports.await(port, server);
      Submit.Result smoke =
          spark
              .with("--remote", "sc://127.0.0.1:" + port)
              .program(Smoke.class, directory.resolve("scratch").toString());
      assertThat(smoke.succeeded()).contains("org.apache.spark.sql.connect.SparkSession");
      assertThat(Tables.rows(store, "db.mirror")).hasSize(4998);
    } finally {
      server.destroyForcibly().waitFor();
    }
  }
}
