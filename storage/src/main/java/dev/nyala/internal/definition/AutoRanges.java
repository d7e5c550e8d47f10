package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rule by which a table makes a range for a row that none covers. */
public sealed interface AutoRanges {
  /** The rule's range around a key of the range columns, whatever other ranges exist. */
  Range around(Bytes key);

  /** As {@link #around}, cut short where it would reach into a range of the layout. */
  default Range fitting(Bytes key, Layout layout) {
    Range whole = around(key);
    Bytes lower =
        layout
            .floor(key)
            .map(entry -> entry.range().upper())
            .filter(end -> end.compareTo(whole.lower()) > 0)
            .orElse(whole.lower());
    Bytes upper =
        layout
            .higher(key)
            .map(entry -> entry.range().lower())
            .filter(whole::endsAfter)
            .orElse(whole.upper());
    return new Range(lower, upper, whole.hash());
  }

  /** Reads {@code VALUE}, {@code n [START s]} or {@code [INTERVAL] n unit}. */
  static AutoRanges parse(String text, TableDefinition table) {
    if (table.rangeColumnIds().isEmpty()) {
      throw new InvalidInputException(
          "Automatic ranges need a range column. Partition the table by range on a key column.");
    }
    RangeKeys keys = new RangeKeys(table.rangeColumns());
    if (text.equalsIgnoreCase("value")) {
      return new EveryValue(keys, table.hash());
    }
    Column first = table.rangeColumns().get(0);
    Matcher step =
        Pattern.compile("(?i)(\\d{1,19})(?:\\s+start\\s+([-+]?\\d{1,19}))?").matcher(text);
    if (first.type().widensTo(ColumnType.Scalar.BIGINT)
        && step.matches()
        && new BigInteger(step.group(1)).signum() > 0) {
      return new EveryNumber(
          keys,
          table.hash(),
          first.type(),
          new BigInteger(step.group(1)),
          new BigInteger(Objects.requireNonNullElse(step.group(2), "0")));
    }
    if (RangeKeys.isTime(first.type()) && !step.matches()) {
      TimeSpan span = TimeSpan.parse(text);
      if (span.amount() > 0
          && (span.unit().isDateBased() || first.type() != ColumnType.Scalar.DATE)) {
        return new EveryInterval(
            keys,
            table.hash(),
            span,
            first.type() == ColumnType.Scalar.TIMESTAMP ? table.timeZone() : ZoneOffset.UTC);
      }
    }
    throw new InvalidInputException(
        ("Ranges on column '%s' (%s) cannot be made every '%s'. Use VALUE, a positive number such as '1000 START 0' for an integer"
                + " column, or an interval such as 'INTERVAL 1 MONTH' for a date or a timestamp.")
            .formatted(first.name(), first.type(), text));
  }

  /** A range for each distinct value of the range columns. */
  record EveryValue(RangeKeys keys, List<HashLevel> hash) implements AutoRanges {
    @Override
    public Range around(Bytes key) {
      return new Range(key, keys.next(key), hash);
    }
  }

  /** Ranges of equal width on the first range column, one of which begins at {@code start}. */
  record EveryNumber(
      RangeKeys keys, List<HashLevel> hash, ColumnType type, BigInteger width, BigInteger start)
      implements AutoRanges {
    @Override
    public Range around(Bytes key) {
      BigInteger value = BigInteger.valueOf(Values.toLong(keys.values(key).get(0)));
      BigInteger lower = value.subtract(value.subtract(start).mod(width));
      return new Range(bound(lower), bound(lower.add(width)), hash);
    }

    private Bytes bound(BigInteger value) {
      boolean fits = value.bitLength() < Byte.SIZE * KeyPart.of(type).width();
      return fits ? keys.first(List.of(Values.fromLong(type, value.longValue()))) : Bytes.EMPTY;
    }
  }

  /** Calendar periods of the first range column, counted from 1970; weeks start on Monday. */
  record EveryInterval(RangeKeys keys, List<HashLevel> hash, TimeSpan span, ZoneId zone)
      implements AutoRanges {
    @Override
    public Range around(Bytes key) {
      Object value = keys.values(key).get(0);
      Instant time =
          value instanceof LocalDate date
              ? date.atStartOfDay(zone).toInstant()
              : value instanceof LocalDateTime local
                  ? local.toInstant(ZoneOffset.UTC)
                  : (Instant) value;
      // An estimate from the unit's average length is at most a few periods off.
      long period = Math.floorDiv(time.getEpochSecond(), span.toDuration().toSeconds());
      while (start(period).toInstant().isAfter(time)) {
        period--;
      }
      while (!start(period + 1).toInstant().isAfter(time)) {
        period++;
      }
      return new Range(bound(start(period)), bound(start(period + 1)), hash);
    }

    private ZonedDateTime start(long period) {
      LocalDateTime origin =
          (span.unit() == ChronoUnit.WEEKS ? LocalDate.of(1969, 12, 29) : LocalDate.EPOCH)
              .atStartOfDay();
      // Hours keep their length across a clock change, so they use one offset throughout.
      ZoneId steady =
          span.unit().isDateBased()
              ? zone
              : zone.getRules().getStandardOffset(Instant.parse("2020-01-01T00:00:00Z"));
      return origin.plus(period * span.amount(), span.unit()).atZone(steady);
    }

    /** A period that reaches past what the column can hold is open at that end. */
    private Bytes bound(ZonedDateTime time) {
      try {
        return keys.atTime(time);
      } catch (ArithmeticException e) {
        return Bytes.EMPTY;
      }
    }
  }
}
