package dev.nyala.spark.session;

import dev.nyala.error.NyalaException;
import dev.nyala.schema.TableName;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.LoggerFactory;
import scala.jdk.javaapi.CollectionConverters;

/** What the connector asks of the Spark that it runs in. */
public final class Sessions {
  private static final String CATALOG_CLASS = "dev.nyala.spark.NyalaCatalog";
  private static final Pattern CATALOG_SETTING = Pattern.compile("spark\\.sql\\.catalog\\.([^.]+)");

  private Sessions() {}

  /** Refuses a Spark on which the connector would fail in less helpful ways. */
  public static void checkVersion() {
    checkVersion(org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  static void checkVersion(String version) {
    if (!version.startsWith("4.")) {
      throw new NyalaException(
          "Nyala runs on Spark 4.0 to 4.3, and this is Spark %s. Run the job on Spark 4."
              .formatted(version));
    }
  }

  /** The time zone of the session, or of the view that is being resolved. */
  public static ZoneId zone() {
    return DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
  }

  /** Makes what the session has cached of a table, through any of our catalogs, be read again. */
  public static void refreshCaches(SparkSession spark, TableName table) {
    if (spark.sharedState().cacheManager().isEmpty()) {
      return;
    }
    CollectionConverters.asJava(spark.conf().getAll())
        .forEach(
            (setting, value) -> {
              Matcher catalog = CATALOG_SETTING.matcher(setting);
              if (catalog.matches() && value.equals(CATALOG_CLASS)) {
                refresh(
                    spark,
                    Stream.of(catalog.group(1), table.namespace(), table.table())
                        .map(QuotingUtils::quoteIdentifier)
                        .collect(Collectors.joining(".")));
              }
            });
  }

  /** The write has committed, so a failure here must not look like its own. */
  private static void refresh(SparkSession spark, String table) {
    try {
      if (spark.catalog().tableExists(table)) {
        spark.catalog().refreshTable(table);
      }
    } catch (Exception e) {
      LoggerFactory.getLogger(Sessions.class)
          .warn(
              "Could not refresh what is cached of table {}. Run UNCACHE TABLE if it is cached.",
              table,
              e);
    }
  }
}
