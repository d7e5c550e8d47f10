package dev.nyala.spark;

import dev.nyala.spark.read.ScanRules;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The one Spark of a test JVM. Its catalog {@code nyala} has a store in a temporary directory. */
public final class TestSpark {
  private static final SparkSession SESSION = start();

  private TestSpark() {}

  public static SparkSession session() {
    return SESSION;
  }

  private static SparkSession start() {
    Path directory = Path.of(Utils.createTempDir().getPath());
    return SparkSession.builder()
        // A task gets a second attempt, as it would on a cluster.
        .master("local[2,2]")
        .withExtensions(ScanRules::inject)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "UTC")
        // A class loader for each session would have each compile the same code again.
        .config("spark.sql.artifact.isolation.enabled", false)
        .config("spark.sql.codegen.cache.maxEntries", 2000)
        .config("spark.sql.warehouse.dir", directory.resolve("warehouse").toString())
        .config("spark.sql.catalog.nyala", NyalaCatalog.class.getName())
        .config("spark.sql.catalog.nyala.store", directory.resolve("store").toString())
        .getOrCreate();
  }
}
