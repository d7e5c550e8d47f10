package dev.nyala.schema;

import dev.nyala.error.InvalidInputException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The type of a column. {@code toString} gives its SQL name.
 *
 * <p>Values are Boolean, Byte, Short, Integer, Long, Float, Double, String, {@link Bytes},
 * LocalDate, Instant (TIMESTAMP), LocalDateTime (TIMESTAMP_NTZ) and BigDecimal. An array is a List,
 * a map is a Map, and a struct is a List of its fields' values.
 */
public sealed interface ColumnType extends Serializable {
  /** The types that take no parameters. */
  enum Scalar implements ColumnType {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ
  }

  /** An exact number of {@code precision} digits, {@code scale} of them after the point. */
  record Decimal(int precision, int scale) implements ColumnType {
    public Decimal {
      if (precision < 1 || precision > 38 || scale < 0 || scale > precision) {
        throw new InvalidInputException(
            "DECIMAL(%d,%d) is not a type. Use a precision from 1 to 38 and a scale from 0 to the precision."
                .formatted(precision, scale));
      }
    }

    /** Whether every unscaled value fits in 64 bits. */
    public boolean fitsLong() {
      return precision <= 18;
    }

    @Override
    public String toString() {
      return "DECIMAL(" + precision + "," + scale + ")";
    }
  }

  /** Text of at most {@code length} code points. */
  record Varchar(int length) implements ColumnType {
    public Varchar {
      if (length < 1 || length > 65535) {
        throw new InvalidInputException(
            "VARCHAR(%d) is not a type. Use a length from 1 to 65535, or STRING."
                .formatted(length));
      }
    }

    @Override
    public String toString() {
      return "VARCHAR(" + length + ")";
    }
  }

  /** A list whose elements may be null. */
  record ArrayOf(ColumnType element) implements ColumnType {
    @Override
    public String toString() {
      return "ARRAY<" + element + ">";
    }
  }

  /** Entries whose keys are never null and whose values may be. */
  record MapOf(ColumnType key, ColumnType value) implements ColumnType {
    @Override
    public String toString() {
      return "MAP<" + key + ", " + value + ">";
    }
  }

  /** Named fields, each of which may be null. */
  record StructOf(List<Field> fields) implements ColumnType {
    public StructOf {
      if (fields.isEmpty()) {
        throw new InvalidInputException("STRUCT<> is not a type. Give it at least one field.");
      }
      fields = List.copyOf(fields);
    }

    @Override
    public String toString() {
      return fields.stream()
          .map(field -> field.name() + ": " + field.type())
          .collect(Collectors.joining(", ", "STRUCT<", ">"));
    }
  }

  /** One field of a struct. */
  record Field(String name, ColumnType type) implements Serializable {}

  default boolean isNested() {
    return this instanceof ArrayOf || this instanceof MapOf || this instanceof StructOf;
  }

  /** Whether files written with this type can be read as {@code wider}, which may be the same. */
  default boolean widensTo(ColumnType wider) {
    if (this instanceof Decimal from && wider instanceof Decimal to) {
      return from.scale() == to.scale() && from.precision() <= to.precision();
    }
    if (this instanceof Varchar from) {
      return wider == Scalar.STRING
          || (wider instanceof Varchar to && from.length() <= to.length());
    }
    List<ColumnType> integers = List.of(Scalar.TINYINT, Scalar.SMALLINT, Scalar.INT, Scalar.BIGINT);
    if (integers.contains(this)) {
      return integers.indexOf(this) <= integers.indexOf(wider);
    }
    return equals(wider) || (this == Scalar.FLOAT && wider == Scalar.DOUBLE);
  }
}
