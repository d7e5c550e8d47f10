package dev.nyala.backup.run;

import dev.nyala.error.NyalaException;
import java.time.Instant;
import java.util.Locale;

/** Numbers and failures as people read them. */
public final class Text {
  private Text() {}

  public static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int power = (int) Math.log10((double) bytes) / 3;
    return String.format(
        Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), "kMGTPE".charAt(power - 1));
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** A backup's time, both as --timestampMs and as --asOf take it. */
  public static String time(long millis) {
    return "%d (%s)".formatted(millis, Instant.ofEpochMilli(millis));
  }

  /** Our own explanation of a failure, even if a task runner has wrapped it. */
  public static String message(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof NyalaException) {
        return String.valueOf(cause.getMessage());
      }
    }
    return failure.toString().lines().findFirst().orElse("");
  }
}
