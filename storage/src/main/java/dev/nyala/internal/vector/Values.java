package dev.nyala.internal.vector;

import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves single values, as {@link ColumnType} describes them, in and out of vectors. */
public final class Values {
  private static final int WIDE_DECIMAL_BYTES = 16;

  private Values() {}

  /** As {@link #coerce(ColumnType, Object, ZoneId)}, in UTC. */
  public static Object coerce(ColumnType type, Object value) {
    return coerce(type, value, ZoneOffset.UTC);
  }

  /**
   * The type's own form of a value, which may be text or any Java type that holds it, as near as a
   * FLOAT or a microsecond comes. The length of text is not checked.
   *
   * @param zone where a timestamp without an offset lies
   */
  public static Object coerce(ColumnType type, Object value, ZoneId zone) {
    return Coercion.coerce(type, value, zone);
  }

  /** Appends a value that has the type's own form. */
  public static void append(Vector vector, ColumnType type, @Nullable Object value) {
    if (value == null) {
      vector.appendNull();
    } else if (vector instanceof LongVector longs) {
      longs.add(toLong(value));
    } else if (vector instanceof BytesVector bytes) {
      bytes.add(toBytes(value));
    } else if (type instanceof ColumnType.ArrayOf array) {
      ListVector list = (ListVector) vector;
      ((List<?>) value).forEach(element -> append(list.elements(), array.element(), element));
      list.addRow(((List<?>) value).size());
    } else if (type instanceof ColumnType.MapOf map) {
      ListVector list = (ListVector) vector;
      ColumnType entryType = entryOf(map);
      ((Map<?, ?>) value)
          .forEach((key, mapped) -> append(list.elements(), entryType, Arrays.asList(key, mapped)));
      list.addRow(((Map<?, ?>) value).size());
    } else {
      StructVector struct = (StructVector) vector;
      for (int i = 0; i < struct.fieldCount(); i++) {
        append(
            struct.field(i),
            ((ColumnType.StructOf) type).fields().get(i).type(),
            ((List<?>) value).get(i));
      }
      struct.addRows(1);
    }
  }

  public static @Nullable Object get(Vector vector, ColumnType type, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof LongVector longs) {
      return fromLong(type, longs.get(row));
    }
    if (vector instanceof BytesVector bytes) {
      return fromBytes(type, bytes.data(), bytes.start(row), bytes.length(row));
    }
    if (vector instanceof StructVector struct) {
      List<ColumnType.Field> fields = ((ColumnType.StructOf) type).fields();
      return IntStream.range(0, fields.size())
          .mapToObj(i -> get(struct.field(i), fields.get(i).type(), row))
          .toList();
    }
    ListVector list = (ListVector) vector;
    IntStream elements = IntStream.range(list.start(row), list.start(row) + list.length(row));
    if (type instanceof ColumnType.MapOf map) {
      StructVector entries = (StructVector) list.elements();
      Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
      elements.forEach(
          i ->
              result.put(
                  get(entries.field(0), map.key(), i), get(entries.field(1), map.value(), i)));
      return Collections.unmodifiableMap(result);
    }
    return elements
        .mapToObj(i -> get(list.elements(), ((ColumnType.ArrayOf) type).element(), i))
        .toList();
  }

  /** Spark SQL's literal for a value. It means the same in every session time zone. */
  public static String literal(ColumnType type, @Nullable Object value) {
    return Literals.of(type, value);
  }

  /** What a {@link LongVector} holds for a value. */
  public static long toLong(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (value instanceof Float || value instanceof Double) {
      return Double.doubleToRawLongBits(((Number) value).doubleValue());
    } else if (value instanceof BigDecimal decimal) {
      return decimal.unscaledValue().longValueExact();
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof LocalDateTime local) {
      return toLong(local.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant instant) {
      // Counting from the next second keeps the lowest timestamp from overflowing on the way.
      int carry = instant.getEpochSecond() < 0 ? 1 : 0;
      return Math.addExact(
          Math.multiplyExact(instant.getEpochSecond() + carry, 1_000_000L),
          instant.getNano() / 1000 - carry * 1_000_000L);
    }
    return ((Number) value).longValue();
  }

  /** The inverse of {@link #toLong}. */
  public static Object fromLong(ColumnType type, long value) {
    if (type instanceof ColumnType.Decimal decimal) {
      return BigDecimal.valueOf(value, decimal.scale());
    }
    return switch ((ColumnType.Scalar) type) {
      case BOOLEAN -> value != 0;
      case TINYINT -> (byte) value;
      case SMALLINT -> (short) value;
      case INT -> (int) value;
      case BIGINT -> value;
      case FLOAT -> (float) Double.longBitsToDouble(value);
      case DOUBLE -> Double.longBitsToDouble(value);
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofInstant(Instant.EPOCH.plus(value, ChronoUnit.MICROS), ZoneOffset.UTC);
      case STRING, BINARY -> throw new IllegalArgumentException(type + " is held as bytes");
    };
  }

  /** What a {@link BytesVector} holds for a value. */
  public static byte[] toBytes(Object value) {
    if (value instanceof BigDecimal decimal) {
      byte[] shortest = decimal.unscaledValue().toByteArray();
      byte[] wide = new byte[WIDE_DECIMAL_BYTES];
      Arrays.fill(wide, (byte) (decimal.signum() < 0 ? -1 : 0));
      System.arraycopy(shortest, 0, wide, wide.length - shortest.length, shortest.length);
      return wide;
    }
    return value instanceof Bytes bytes
        ? bytes.toArray()
        : ((String) value).getBytes(StandardCharsets.UTF_8);
  }

  /** The inverse of {@link #toBytes}. */
  public static Object fromBytes(ColumnType type, byte[] data, int start, int length) {
    if (type instanceof ColumnType.Decimal decimal) {
      return new BigDecimal(new BigInteger(data, start, length), decimal.scale());
    }
    return type == ColumnType.Scalar.BINARY
        ? Bytes.of(data, start, length)
        : new String(data, start, length, StandardCharsets.UTF_8);
  }

  /** The struct that holds one entry of a map. */
  public static ColumnType entryOf(ColumnType.MapOf map) {
    return new ColumnType.StructOf(
        List.of(
            new ColumnType.Field("key", map.key()), new ColumnType.Field("value", map.value())));
  }
}
