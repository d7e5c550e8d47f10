package dev.nyala.spark.session;

import dev.nyala.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.Dataset;
import org.slf4j.LoggerFactory;
import scala.jdk.javaapi.CollectionConverters;

/** Keeps what Spark has cached of a table, through any of our catalogs, from falling behind it. */
public final class Caches {
  private static final String CATALOG_CLASS = "dev.nyala.spark.NyalaCatalog";
  private static final Pattern CATALOG_SETTING = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  private Caches() {}

  /**
   * Makes a change to the table. Cached rows are read again, or uncached if the columns changed.
   */
  public static <T> T follow(SparkSession spark, TableName table, Supplier<T> change) {
    if (spark.sharedState().cacheManager().isEmpty()) {
      return change.get();
    }
    List<Cached> before = new ArrayList<>();
    for (String name : namesOf(spark, table)) {
      orWarn(
          name,
          () -> {
            if (spark.catalog().tableExists(name)) {
              before.add(new Cached(name, (Dataset<Row>) spark.table(name)));
            }
          });
    }
    T outcome = change.get();
    before.forEach(cached -> orWarn(cached.name(), () -> cached.update(spark)));
    return outcome;
  }

  /** For a table that may have changed elsewhere. */
  public static void refresh(SparkSession spark, TableName table) {
    follow(spark, table, () -> table);
  }

  private record Cached(String name, Dataset<Row> rows) {
    /** Spark finds cached queries by the table's columns, so no refresh would find them again. */
    void update(SparkSession spark) {
      if (rows.logicalPlan().sameResult(spark.table(name).queryExecution().analyzed())) {
        spark.catalog().refreshTable(name);
      } else {
        spark.sharedState().cacheManager().uncacheQuery(rows, /* cascade= */ true);
      }
    }
  }

  private static List<String> namesOf(SparkSession spark, TableName table) {
    List<String> names = new ArrayList<>();
    CollectionConverters.asJava(spark.conf().getAll())
        .forEach(
            (setting, value) -> {
              Matcher catalog = CATALOG_SETTING.matcher(setting);
              if (catalog.matches() && value.equals(CATALOG_CLASS)) {
                names.add(
                    Stream.of(catalog.group(1), table.namespace(), table.table())
                        .map(QuotingUtils::quoteIdentifier)
                        .collect(Collectors.joining(".")));
              }
            });
    return names;
  }

  /** A failure here must not look like that of the change, which may have committed. */
  private static void orWarn(String table, Runnable step) {
    try {
      step.run();
    } catch (Exception e) {
      LoggerFactory.getLogger(Caches.class)
          .warn(
              "Could not refresh what is cached of table {}. Run UNCACHE TABLE if it is cached.",
              table,
              e);
    }
  }
}
