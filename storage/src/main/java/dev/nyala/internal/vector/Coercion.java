package dev.nyala.internal.vector;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what people pass or type into a column's values. Only a FLOAT is rounded, and only
 * nanoseconds are cut.
 */
final class Coercion {
  /** A year-first date, then perhaps a time and a zone. Other orders of a date are ambiguous. */
  private static final Pattern DATE_TIME =
      Pattern.compile(
          "([+-]?\\d{4,7})[-/.](\\d\\d?)[-/.](\\d\\d?)"
              + "(?:[Tt ]\\s*(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9}))?)?)?)?\\s*([A-Za-z+-]\\S*)?");

  private Coercion() {}

  static Object coerce(ColumnType type, Object value, ZoneId zone) {
    Object plain = plain(value);
    RuntimeException cause = null;
    try {
      Object coerced = type.isNested() ? nested(type, plain, zone) : scalar(type, plain, zone);
      if (coerced != null) {
        return coerced;
      }
    } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
      cause = e;
    }
    String shown =
        plain instanceof String ? "'%.100s'".formatted(plain) : "%.100s".formatted(plain);
    throw new InvalidInputException(
        "%s is not a value of type %s. Give %s.".formatted(shown, type, example(type)), cause);
  }

  private static Object plain(Object value) {
    if (value instanceof byte[] bytes) {
      return Bytes.of(bytes);
    } else if (value instanceof java.sql.Date date) {
      return date.toLocalDate();
    } else if (value instanceof java.sql.Timestamp timestamp) {
      return timestamp.toInstant();
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) value);
    }
    return value instanceof CharSequence text ? text.toString() : value;
  }

  private static @Nullable Object scalar(ColumnType type, Object value, ZoneId zone) {
    if (type instanceof ColumnType.Decimal decimal) {
      return decimal(decimal, number(value));
    }
    return switch (type instanceof ColumnType.Scalar scalar ? scalar : ColumnType.Scalar.STRING) {
      case BOOLEAN -> bool(value);
      case TINYINT -> value instanceof Byte ? value : (Object) number(value).byteValueExact();
      case SMALLINT -> value instanceof Short ? value : (Object) number(value).shortValueExact();
      case INT -> value instanceof Integer ? value : (Object) number(value).intValueExact();
      case BIGINT -> value instanceof Long ? value : (Object) number(value).longValueExact();
      case FLOAT -> narrow(floating(value));
      case DOUBLE -> floating(value);
      case STRING -> value instanceof String ? value : null;
      case BINARY ->
          value instanceof String text ? Bytes.utf8(text) : value instanceof Bytes ? value : null;
      case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          time(type, value instanceof String text ? parseTime(text) : value, zone);
    };
  }

  private static @Nullable Object bool(Object value) {
    String text = value.toString().strip();
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")
        ? (Object) Boolean.parseBoolean(text)
        : null;
  }

  private static BigDecimal number(Object value) {
    BigDecimal number =
        value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString().strip());
    // Rescaling 1e999999999 would take minutes.
    if (Math.abs(number.scale()) > 1000) {
      throw new ArithmeticException("The exponent is too large");
    }
    return number;
  }

  private static @Nullable BigDecimal decimal(ColumnType.Decimal type, BigDecimal value) {
    BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    return scaled.precision() <= type.precision() ? scaled : null;
  }

  private static double floating(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    return switch (value.toString().strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> Double.parseDouble(value.toString());
    };
  }

  private static @Nullable Float narrow(double value) {
    return Float.isInfinite((float) value) && !Double.isInfinite(value)
        ? null
        : (Float) (float) value;
  }

  /** An Instant if the text has a zone, else a LocalDateTime. */
  private static Object parseTime(String text) {
    Matcher parts =
        DATE_TIME.matcher(text.strip().replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3"));
    if (!parts.matches()) {
      throw new DateTimeException("Not a date");
    }
    IntUnaryOperator part =
        group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    int nanos =
        parts.group(7) == null
            ? 0
            : Integer.parseInt((parts.group(7) + "00000000").substring(0, 9));
    LocalDateTime local =
        LocalDateTime.of(
            part.applyAsInt(1),
            part.applyAsInt(2),
            part.applyAsInt(3),
            part.applyAsInt(4),
            part.applyAsInt(5),
            part.applyAsInt(6),
            nanos);
    String zone = parts.group(8);
    return zone == null
        ? local
        : local
            .atZone(ZoneId.of(zone.contains("/") ? zone : zone.toUpperCase(Locale.ROOT)))
            .toInstant();
  }

  private static @Nullable Object time(ColumnType type, Object value, ZoneId zone) {
    Object given = value instanceof LocalDate date ? date.atStartOfDay() : value;
    Object coerced = null;
    if (given instanceof LocalDateTime local) {
      if (type == ColumnType.Scalar.DATE) {
        coerced = local.toLocalTime().equals(LocalTime.MIDNIGHT) ? local.toLocalDate() : null;
      } else {
        coerced = type == ColumnType.Scalar.TIMESTAMP ? local.atZone(zone).toInstant() : local;
      }
    } else if (given instanceof Instant && type == ColumnType.Scalar.TIMESTAMP) {
      coerced = given;
    }
    // Java's clock has nanoseconds, which no caller means to keep.
    return coerced == null ? null : Values.fromLong(type, Values.toLong(coerced));
  }

  private static @Nullable Object nested(ColumnType type, Object value, ZoneId zone) {
    if (type instanceof ColumnType.ArrayOf array && value instanceof List<?> list) {
      return list.stream().map(element -> orNull(array.element(), element, zone)).toList();
    }
    if (type instanceof ColumnType.StructOf struct
        && value instanceof List<?> list
        && list.size() == struct.fields().size()) {
      return IntStream.range(0, list.size())
          .mapToObj(i -> orNull(struct.fields().get(i).type(), list.get(i), zone))
          .toList();
    }
    if (type instanceof ColumnType.MapOf map
        && value instanceof Map<?, ?> entries
        && entries.keySet().stream().allMatch(Objects::nonNull)) {
      Map<Object, @Nullable Object> coerced = new LinkedHashMap<>();
      entries.forEach(
          (key, mapped) ->
              coerced.put(coerce(map.key(), key, zone), orNull(map.value(), mapped, zone)));
      return Collections.unmodifiableMap(coerced);
    }
    return null;
  }

  private static @Nullable Object orNull(ColumnType type, @Nullable Object value, ZoneId zone) {
    return value == null ? null : coerce(type, value, zone);
  }

  private static String example(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return "a number with at most %d digits before the point and %d after"
          .formatted(decimal.precision() - decimal.scale(), decimal.scale());
    }
    if (type.isNested()) {
      return "a list for an array, a map without null keys for a map, or a list of its fields for a struct";
    }
    return switch (type instanceof ColumnType.Scalar scalar ? scalar : ColumnType.Scalar.STRING) {
      case BOOLEAN -> "true or false";
      case TINYINT, SMALLINT, INT, BIGINT -> "a whole number within the type's range";
      case FLOAT, DOUBLE -> "a number within the type's range";
      case STRING -> "text";
      case BINARY -> "bytes";
      case DATE -> "a date with the year first, such as '2024-01-31'";
      case TIMESTAMP ->
          "a time with the year first, such as '2024-01-31 08:30:00' or '2024-01-31T08:30:00Z'";
      case TIMESTAMP_NTZ -> "a time with the year first and no zone, such as '2024-01-31 08:30:00'";
    };
  }
}
