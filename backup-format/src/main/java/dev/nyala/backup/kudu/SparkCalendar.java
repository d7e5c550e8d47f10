package dev.nyala.backup.kudu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/** Recovers Kudu's dates and timestamps from what Spark stored, whatever this JVM's time zone. */
final class SparkCalendar {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private SparkCalendar() {}

  /**
   * Whether a file's footer shows Spark's legacy calendar: by its marker, or by being from Spark 2.
   */
  static boolean hasJulianDates(Map<String, String> footer) {
    return footer.containsKey("org.apache.spark.legacyDateTime")
        || (footer.containsKey("org.apache.spark.sql.parquet.row.metadata")
            && footer.getOrDefault("org.apache.spark.version", "2.").startsWith("2."));
  }

  /**
   * The day that has, in the proleptic Gregorian calendar, the date that this one has in the legacy
   * one.
   */
  static long gregorianDay(int legacyDay) {
    if (legacyDay >= FIRST_GREGORIAN_DAY) {
      return legacyDay;
    }
    Calendar legacy = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    legacy.setTimeInMillis(TimeUnit.DAYS.toMillis(legacyDay));
    int year =
        legacy.get(Calendar.ERA) == GregorianCalendar.BC
            ? 1 - legacy.get(Calendar.YEAR)
            : legacy.get(Calendar.YEAR);
    // Counting from the month's start gets past a 29 February that is only Julian.
    return LocalDate.of(year, legacy.get(Calendar.MONTH) + 1, 1).toEpochDay()
        + legacy.get(Calendar.DAY_OF_MONTH)
        - 1;
  }

  /** An INT96 as it stands: Kudu's connector and Spark each rebased it, in opposite directions. */
  static long micros(ByteBuffer int96) {
    int96.order(ByteOrder.LITTLE_ENDIAN);
    long nanosOfDay = int96.getLong();
    long epochDay = int96.getInt() - LocalDate.EPOCH.getLong(JulianFields.JULIAN_DAY);
    return epochDay * MICROS_PER_DAY + nanosOfDay / 1000;
  }
}
