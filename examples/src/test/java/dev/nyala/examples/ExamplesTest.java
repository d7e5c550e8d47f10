package dev.nyala.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.Store;
import dev.nyala.examples.tpch.Money;
import dev.nyala.examples.tpch.TpchData;
import dev.nyala.examples.tpch.TpchQueries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private static SparkSession spark;

  @TempDir Path directory;

  @BeforeAll
  static void startSpark() {
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.log.level", "ERROR")
            .getOrCreate();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @Test
  void embeddedClient() {
    assertThat(ClientExample.run(Store.open(path("store"))))
        .map(row -> row.values().toString())
        .containsExactly("[1, north, 70]", "[2, south, 80]");
  }

  @Test
  void dataFrames() {
    assertThat(DataFrameExample.run(spark, directory.toString()).collectAsList())
        .map(Row::toString)
        .containsExactly("[1,apple,25]", "[3,plum,7]", "[4,null,3]");
  }

  @Test
  void streamingKeepsTheLatestReadingAcrossRestarts() throws Exception {
    ingest("first", "{'sensor': 'a', 'celsius': 1.5}", "{'sensor': 'b', 'celsius': 2.5}");
    ingest("second", "{'sensor': 'a', 'celsius': 3.5}");

    Dataset<Row> latest =
        spark
            .read()
            .format("nyala")
            .option("store", path("store"))
            .option("table", "iot.latest")
            .load();
    assertThat(latest.select("sensor", "celsius").collectAsList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("[a,3.5]", "[b,2.5]");
  }

  @Test
  void generatedRowsGiveTheAnswerThatTheGeneratorPublishes() {
    TpchData.generate(spark, "lineitem", 0.01, Money.DECIMAL, 2)
        .createOrReplaceTempView("lineitem");
    assertThat(spark.sql(TpchQueries.text(6)).first().getDecimal(0))
        .isEqualByComparingTo("1193053.2253");
  }

  private void ingest(String file, String... lines) throws Exception {
    Files.write(Files.createDirectories(directory.resolve("inbox")).resolve(file), List.of(lines));
    StreamingQuery stream =
        StreamingExample.start(spark, path("store"), path("inbox"), path("checkpoint"));
    stream.processAllAvailable();
    stream.stop();
  }

  private String path(String name) {
    return directory.resolve(name).toString();
  }
}
