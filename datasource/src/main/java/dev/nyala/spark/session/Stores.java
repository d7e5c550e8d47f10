package dev.nyala.spark.session;

import dev.nyala.internal.store.Warehouse;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/** Opens stores with a session's Hadoop settings. */
public final class Stores {
  private static final String DEFAULT_CATALOG = "nyala";

  private Stores() {}

  public static Configuration hadoopConf(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }

  public static Warehouse open(SparkSession spark, String uri) {
    return Warehouse.open(uri, hadoopConf(spark));
  }

  /** The store that the options name, or else that of the catalog {@code nyala}. */
  public static Warehouse open(SparkSession spark, Options options) {
    return open(spark, options, DEFAULT_CATALOG);
  }

  /** The store that the options name, or else that of the catalog. */
  public static Warehouse open(SparkSession spark, Options options, String catalog) {
    Configuration configuration = hadoopConf(spark);
    options.hadoopSettings().forEach(configuration::set);
    String uri =
        options
            .text(Options.STORE)
            .orElseGet(
                () ->
                    spark
                        .conf()
                        .get(
                            "spark.sql.catalog." + catalog + ".store",
                            spark.conf().get("spark.sql.warehouse.dir") + "/" + catalog));
    return Warehouse.open(uri, configuration);
  }
}
