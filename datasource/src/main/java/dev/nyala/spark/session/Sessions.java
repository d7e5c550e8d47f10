package dev.nyala.spark.session;

import dev.nyala.error.NyalaException;
import java.time.ZoneId;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/** What the connector asks of the Spark that it runs in. */
public final class Sessions {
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

  /** Whether this is a release of a version such as 4.1. */
  public static boolean isSpark(String version) {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith(version + ".");
  }

  /** The time zone of the session, or of the view that is being resolved. */
  public static ZoneId zone() {
    return DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
  }
}
