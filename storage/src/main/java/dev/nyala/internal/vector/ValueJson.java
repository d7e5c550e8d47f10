package dev.nyala.internal.vector;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values as JSON. Dates and times are ISO text, binary is base64, decimals and floating-point
 * numbers are text so that no reader rounds them, a struct is an array, and a map is an array of
 * pairs.
 */
public final class ValueJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private ValueJson() {}

  public static JsonNode write(@Nullable Object value) {
    if (value == null) {
      return NODES.nullNode();
    } else if (value instanceof List<?> list) {
      return NODES.arrayNode().addAll(list.stream().map(ValueJson::write).toList());
    } else if (value instanceof Map<?, ?> map) {
      return write(
          map.entrySet().stream()
              .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
              .toList());
    } else if (value instanceof Boolean flag) {
      return NODES.booleanNode(flag);
    } else if (value instanceof Byte
        || value instanceof Short
        || value instanceof Integer
        || value instanceof Long) {
      return NODES.numberNode(((Number) value).longValue());
    } else if (value instanceof Bytes bytes) {
      return NODES.textNode(Base64.getEncoder().encodeToString(bytes.toArray()));
    }
    return NODES.textNode(
        value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
  }

  /** Also takes numbers as text and text as numbers. A time with no offset lies in the zone. */
  public static @Nullable Object read(ColumnType type, JsonNode json, ZoneId zone) {
    if (json.isNull() || json.isMissingNode()) {
      return null;
    }
    if (json.isContainerNode() != type.isNested()) {
      throw new InvalidInputException(
          "%.100s is not a value of type %s. Give a plain JSON value.".formatted(json, type));
    }
    IntStream items = IntStream.range(0, json.size());
    if (type instanceof ColumnType.ArrayOf array) {
      return items.mapToObj(i -> read(array.element(), json.path(i), zone)).toList();
    } else if (type instanceof ColumnType.StructOf struct) {
      return IntStream.range(0, struct.fields().size())
          .mapToObj(i -> read(struct.fields().get(i).type(), json.path(i), zone))
          .toList();
    } else if (type instanceof ColumnType.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      json.forEach(
          pair ->
              entries.put(
                  read(map.key(), pair.path(0), zone), read(map.value(), pair.path(1), zone)));
      return Values.coerce(type, entries, zone);
    }
    return type == ColumnType.Scalar.BINARY
        ? base64(json.asText())
        : Values.coerce(type, json.asText(), zone);
  }

  private static Bytes base64(String text) {
    try {
      return Bytes.of(Base64.getDecoder().decode(text.strip()));
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(
          "'%.100s' is not a value of type BINARY. Give it in base64.".formatted(text), e);
    }
  }
}
