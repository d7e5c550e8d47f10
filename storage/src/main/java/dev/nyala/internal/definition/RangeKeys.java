package dev.nyala.internal.definition;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;

/** Arithmetic on the encoded values of a table's range columns. */
public final class RangeKeys {
  private final List<Column> columns;
  private final KeyCodec codec;

  public RangeKeys(List<Column> columns) {
    this.columns = columns;
    this.codec = new KeyCodec(columns);
  }

  /** The lowest key that starts with these values. */
  public Bytes first(List<?> values) {
    List<Object> all = new ArrayList<>(values);
    columns.stream().skip(values.size()).forEach(column -> all.add(lowest(column.type())));
    return codec.encode(all);
  }

  /** The next key; empty if there is none. */
  public Bytes next(Bytes key) {
    List<Object> values = codec.decode(key);
    for (int i = values.size() - 1; i >= 0; i--) {
      KeyPart part = codec.part(i);
      Bytes next =
          isHighest(part.type(), values.get(i)) ? null : part.successor(part.encode(values.get(i)));
      if (next != null) {
        List<Object> bumped = new ArrayList<>(values.subList(0, i));
        bumped.add(part.decode(next));
        return first(bumped);
      }
    }
    return Bytes.EMPTY;
  }

  /** Whether the range holds just one value of the range columns. */
  public boolean isOneValue(Range range) {
    return next(range.lower().isEmpty() ? first(List.of()) : range.lower()).equals(range.upper());
  }

  public List<Object> values(Bytes key) {
    return codec.decode(key);
  }

  /** The lowest key at a time, where the first column is a date or a timestamp. */
  Bytes atTime(ZonedDateTime time) {
    ColumnType type = columns.get(0).type();
    Object value =
        type == ColumnType.Scalar.DATE
            ? time.toLocalDate()
            : type == ColumnType.Scalar.TIMESTAMP ? time.toInstant() : time.toLocalDateTime();
    return first(List.of(value));
  }

  static boolean isTime(ColumnType type) {
    return type == ColumnType.Scalar.DATE
        || type == ColumnType.Scalar.TIMESTAMP
        || type == ColumnType.Scalar.TIMESTAMP_NTZ;
  }

  static Object lowest(ColumnType type) {
    KeyPart part = KeyPart.of(type);
    return type instanceof ColumnType.Decimal decimal
        ? highest(decimal).negate()
        : part.decode(part.bottom());
  }

  private static boolean isHighest(ColumnType type, Object value) {
    return type instanceof ColumnType.Decimal decimal
        && highest(decimal).compareTo((BigDecimal) value) == 0;
  }

  private static BigDecimal highest(ColumnType.Decimal type) {
    return new BigDecimal(
        BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
  }
}
