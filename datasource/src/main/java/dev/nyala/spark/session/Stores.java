package dev.nyala.spark.session;

import dev.nyala.internal.store.Warehouse;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Opens stores with a session's Hadoop settings. */
public final class Stores {
  private static final String DEFAULT_CATALOG = "nyala";

  private Stores() {}

  /** The session's settings, under those of each of the options in turn. */
  public static Configuration hadoopConf(SparkSession spark, Options... overrides) {
    Configuration configuration = spark.sessionState().newHadoopConf();
    for (Options options : overrides) {
      options.hadoopSettings().forEach(configuration::set);
    }
    return configuration;
  }

  /** The store that the options name, or else that of the catalog {@code nyala}. */
  public static Warehouse open(SparkSession spark, Options options) {
    return open(spark, options, DEFAULT_CATALOG);
  }

  /** The store that the options name, or else that of the catalog, with the catalog's settings. */
  public static Warehouse open(SparkSession spark, Options options, String catalog) {
    Optional<String> named = options.text(Options.STORE);
    if (named.isPresent()) {
      return Warehouse.open(named.get(), hadoopConf(spark, options));
    }
    Options settings = settingsOf(spark, catalog);
    return Warehouse.open(
        settings
            .text(Options.STORE)
            .orElseGet(() -> spark.conf().get("spark.sql.warehouse.dir") + "/" + catalog),
        hadoopConf(spark, settings, options));
  }

  private static Options settingsOf(SparkSession spark, String catalog) {
    String prefix = "spark.sql.catalog." + catalog + ".";
    return new Options(
        CollectionConverters.asJava(spark.conf().getAll()).entrySet().stream()
            .filter(setting -> setting.getKey().startsWith(prefix))
            .collect(
                Collectors.toMap(
                    setting -> setting.getKey().substring(prefix.length()), Map.Entry::getValue)));
  }
}
