package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time as people type it: {@code 7d}, {@code 90 minutes}, {@code INTERVAL 1 MONTH}. */
public record TimeSpan(long amount, ChronoUnit unit) implements Serializable {
  private static final Pattern FORM =
      Pattern.compile("(?:interval\\s*)?'?(\\d{1,9})'?\\s*([a-z]+)'?");

  public static TimeSpan parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    ChronoUnit unit =
        switch (parts.matches() ? parts.group(2) : "") {
          case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
          case "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
          case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
          case "d", "day", "days" -> ChronoUnit.DAYS;
          case "w", "week", "weeks" -> ChronoUnit.WEEKS;
          case "mo", "month", "months" -> ChronoUnit.MONTHS;
          case "y", "year", "years" -> ChronoUnit.YEARS;
          case "m" ->
              throw new InvalidInputException(
                  "'%s' could mean minutes or months. Spell the unit out.".formatted(text));
          default ->
              throw new InvalidInputException(
                  "'%s' is not a length of time. Give a whole number and a unit from seconds to years, such as '7 days' or '12h'."
                      .formatted(text));
        };
    TimeSpan span = new TimeSpan(Long.parseLong(parts.group(1)), unit);
    if (span.toDuration().compareTo(ChronoUnit.MILLENNIA.getDuration()) > 0) {
      throw new InvalidInputException(
          "'%s' is too long a time. Give at most 1000 years.".formatted(text));
    }
    return span;
  }

  /** Months and years count at their average length. */
  public Duration toDuration() {
    return unit.getDuration().multipliedBy(amount);
  }

  ZonedDateTime before(ZonedDateTime time) {
    return time.minus(amount, unit);
  }
}
