package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Kudu's names for types, and the text that its metadata has for values. */
final class KuduTypes {
  private static final String DECIMAL = "DECIMAL";
  private static final String VARCHAR = "VARCHAR";
  private static final Map<String, ColumnType> PLAIN =
      Map.ofEntries(
          Map.entry("BOOL", ColumnType.Scalar.BOOLEAN),
          Map.entry("INT8", ColumnType.Scalar.TINYINT),
          Map.entry("INT16", ColumnType.Scalar.SMALLINT),
          Map.entry("INT32", ColumnType.Scalar.INT),
          Map.entry("INT64", ColumnType.Scalar.BIGINT),
          Map.entry("FLOAT", ColumnType.Scalar.FLOAT),
          Map.entry("DOUBLE", ColumnType.Scalar.DOUBLE),
          Map.entry("STRING", ColumnType.Scalar.STRING),
          Map.entry("BINARY", ColumnType.Scalar.BINARY),
          Map.entry("DATE", ColumnType.Scalar.DATE),
          Map.entry("UNIXTIME_MICROS", ColumnType.Scalar.TIMESTAMP));

  private KuduTypes() {}

  /** Kudu's name for a type, if Kudu 1.18 has it. */
  static Optional<String> name(ColumnType type) {
    if (type instanceof ColumnType.Decimal || type instanceof ColumnType.Varchar) {
      return Optional.of(type instanceof ColumnType.Decimal ? DECIMAL : VARCHAR);
    }
    return PLAIN.entrySet().stream()
        .filter(entry -> entry.getValue().equals(type))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  static KuduMetadata.@Nullable TypeAttributes attributes(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return new KuduMetadata.TypeAttributes(decimal.precision(), decimal.scale(), 0);
    }
    return type instanceof ColumnType.Varchar varchar
        ? new KuduMetadata.TypeAttributes(0, 0, varchar.length())
        : null;
  }

  static ColumnType type(KuduMetadata.ColumnInfo column) {
    KuduMetadata.TypeAttributes attributes = column.typeAttributes();
    if (attributes != null && column.type().equals(DECIMAL)) {
      return new ColumnType.Decimal(attributes.precision(), attributes.scale());
    }
    if (attributes != null && column.type().equals(VARCHAR)) {
      return new ColumnType.Varchar(attributes.length());
    }
    ColumnType type = PLAIN.get(column.type());
    if (type == null) {
      throw new InvalidInputException(
          "Column '%s' has the type %s, which Kudu 1.18 does not have. Back the table up without it."
              .formatted(column.name(), column.type()));
    }
    return type;
  }

  static String format(Object value) {
    if (value instanceof Bytes bytes) {
      return Base64.getEncoder().encodeToString(bytes.toArray());
    }
    return value instanceof Instant ? Long.toString(Values.toLong(value)) : value.toString();
  }

  static Object parse(ColumnType type, String text) {
    if (type == ColumnType.Scalar.TIMESTAMP) {
      return Values.fromLong(type, (Long) Values.coerce(ColumnType.Scalar.BIGINT, text));
    }
    return type == ColumnType.Scalar.BINARY
        ? Bytes.of(Base64.getMimeDecoder().decode(text))
        : Values.coerce(type, text);
  }

  static @Nullable Object defaultOf(KuduMetadata.ColumnInfo column) {
    String text = column.defaultValue();
    return text == null ? null : parse(type(column), text);
  }
}
