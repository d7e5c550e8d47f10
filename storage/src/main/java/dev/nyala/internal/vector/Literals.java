package dev.nyala.internal.vector;

import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes values as Spark SQL. */
final class Literals {
  private Literals() {}

  static String of(ColumnType type, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (type instanceof ColumnType.ArrayOf array) {
      return call("array", ((List<?>) value).stream().map(element -> of(array.element(), element)));
    } else if (type instanceof ColumnType.MapOf map) {
      return call(
          "map",
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .map(
                      entry ->
                          of(map.key(), entry.getKey())
                              + ", "
                              + of(map.value(), entry.getValue())));
    } else if (type instanceof ColumnType.StructOf struct) {
      List<ColumnType.Field> fields = struct.fields();
      return call(
          "named_struct",
          IntStream.range(0, fields.size())
              .mapToObj(
                  i ->
                      quote(fields.get(i).name())
                          + ", "
                          + of(fields.get(i).type(), ((List<?>) value).get(i))));
    } else if (value instanceof String text) {
      return quote(text);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) && !value.toString().equals("-0.0")
          ? value.toString()
          : "CAST('%s' AS %s)".formatted(value, type);
    } else if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    } else if (value instanceof Instant instant) {
      return "TIMESTAMP '" + local(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z'";
    } else if (value instanceof LocalDateTime local) {
      return "TIMESTAMP_NTZ '" + local(local) + "'";
    }
    return value.toString();
  }

  private static String local(LocalDateTime time) {
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
  }

  private static String call(String function, Stream<String> arguments) {
    return arguments.collect(Collectors.joining(", ", function + "(", ")"));
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'' || c == '\\') {
        quoted.append('\\').append(c);
      } else if (Character.isISOControl(c) || text.startsWith("${", i)) {
        // Spark substitutes ${name} even inside quotes.
        quoted.append("\\u%04X".formatted((int) c));
      } else {
        quoted.append(c);
      }
    }
    return quoted.append('\'').toString();
  }
}
