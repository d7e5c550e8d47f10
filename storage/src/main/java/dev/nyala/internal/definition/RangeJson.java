package dev.nyala.internal.definition;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Ranges and hash levels in the JSON of Presto's Kudu connector. */
public final class RangeJson {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonParser.Feature.ALLOW_SINGLE_QUOTES);

  private RangeJson() {}

  /**
   * Reads {@code {"lower": a, "upper": b}}, or an array of those. A bound may be null or an array.
   */
  public static List<RangeSpec> parseJson(String text, List<Column> rangeColumns, ZoneId zone) {
    List<RangeSpec> ranges = new ArrayList<>();
    for (JsonNode range : items(tree(text))) {
      Map<String, JsonNode> fields = fields(range, List.of("lower", "upper", "hash"));
      ranges.add(
          new RangeSpec(
              new RangeBound(values(fields.get("lower"), rangeColumns, zone), true),
              new RangeBound(values(fields.get("upper"), rangeColumns, zone), false),
              hash(fields.get("hash"))));
    }
    return ranges;
  }

  /** For a range with an inclusive lower bound and an exclusive upper one. */
  public static JsonNode json(RangeSpec range) {
    ObjectNode json = JSON.createObjectNode();
    json.set("lower", json(range.lower()));
    json.set("upper", json(range.upper()));
    return range.hash().isEmpty() ? json : json.set("hash", hashJson(range.hash()));
  }

  private static JsonNode json(RangeBound bound) {
    List<Object> values = bound.values();
    return ValueJson.write(values.isEmpty() ? null : values.size() == 1 ? values.get(0) : values);
  }

  static JsonNode hashJson(List<HashSpec> levels) {
    return JSON.valueToTree(levels);
  }

  static List<HashSpec> parseHashJson(String text) {
    return hash(tree(text));
  }

  private static List<HashSpec> hash(@Nullable JsonNode levels) {
    List<HashSpec> specs = new ArrayList<>();
    for (JsonNode level : items(levels)) {
      Map<String, JsonNode> fields = fields(level, List.of("columns", "buckets", "seed"));
      specs.add(
          new HashSpec(
              items(fields.get("columns")).stream().map(JsonNode::asText).toList(),
              Setting.integer(fields.getOrDefault("buckets", JSON.nullNode()).asText()),
              fields.containsKey("seed") ? Setting.integer(fields.get("seed").asText()) : 0));
    }
    return specs;
  }

  private static List<Object> values(@Nullable JsonNode bound, List<Column> columns, ZoneId zone) {
    List<Object> values = new ArrayList<>();
    for (JsonNode item : items(bound)) {
      // Surplus values are kept for the check that names the range columns.
      Object value =
          values.size() < columns.size()
              ? ValueJson.read(columns.get(values.size()).type(), item, zone)
              : item.toString();
      if (value == null) {
        throw new InvalidInputException(
            "The range bound %s holds a null, which no key does. Leave it out.".formatted(bound));
      }
      values.add(value);
    }
    return values;
  }

  private static JsonNode tree(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new InvalidInputException(
          "'%.200s' is not valid JSON (%s). Write a range as {\"lower\": 0, \"upper\": 100}."
              .formatted(text, e.getOriginalMessage()),
          e);
    }
  }

  private static List<JsonNode> items(@Nullable JsonNode json) {
    if (json == null || json.isNull()) {
      return List.of();
    }
    return json.isArray()
        ? StreamSupport.stream(json.spliterator(), false).toList()
        : List.of(json);
  }

  private static Map<String, JsonNode> fields(JsonNode json, List<String> allowed) {
    Map<String, JsonNode> fields = new HashMap<>();
    json.properties()
        .forEach(
            field -> fields.put(field.getKey().strip().toLowerCase(Locale.ROOT), field.getValue()));
    if (fields.isEmpty() || fields.size() < json.size() || !allowed.containsAll(fields.keySet())) {
      throw new InvalidInputException(
          "'%.200s' is not understood. Give a JSON object with the fields %s."
              .formatted(json, String.join(", ", allowed)));
    }
    return fields;
  }
}
