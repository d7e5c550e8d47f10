package dev.nyala.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.schema.Column;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Kudu's predicates in JSON, such as {@code ["AND", [">=", "c", 234]]}, with OR, NOT and != added.
 */
final class Predicates {
  static final String HELP = "Only rows that pass, such as '[\"AND\", [\">=\", \"c\", 234]]'.";

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final TableDefinition table;

  private Predicates(TableDefinition table) {
    this.table = table;
  }

  /** Blank text lets every row pass. */
  static Filter parse(String text, TableDefinition table) {
    return text.isBlank() ? Filter.ALL : new Predicates(table).filter(json(text));
  }

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new InvalidInputException(
          "%s is not JSON: %s. Put the whole argument in single quotes, and names and text in double quotes."
              .formatted(text, e.getOriginalMessage()),
          e);
    }
  }

  private Filter filter(JsonNode json) {
    return switch (json.path(0).asText().strip().toUpperCase(Locale.ROOT)) {
      case "AND" -> new Filter.And(operands(json));
      case "OR" -> new Filter.Or(operands(json));
      case "NOT" -> Filter.not(filter(sized(json, 2).get(1)));
      case "NULL" -> Filter.isNull(column(sized(json, 2)).name());
      case "NOTNULL" -> Filter.not(Filter.isNull(column(sized(json, 2)).name()));
      case "IN" -> in(sized(json, 3));
      case "=", "==" -> compare(json, Filter.Comparison.EQUAL);
      case "!=", "<>" -> Filter.not(compare(json, Filter.Comparison.EQUAL));
      case "<" -> compare(json, Filter.Comparison.LESS);
      case "<=" -> compare(json, Filter.Comparison.LESS_OR_EQUAL);
      case ">" -> compare(json, Filter.Comparison.GREATER);
      case ">=" -> compare(json, Filter.Comparison.GREATER_OR_EQUAL);
      default -> throw malformed(json);
    };
  }

  private List<Filter> operands(JsonNode json) {
    return IntStream.range(1, json.size()).mapToObj(i -> filter(json.get(i))).toList();
  }

  private Filter compare(JsonNode json, Filter.Comparison comparison) {
    Column column = column(sized(json, 3));
    return new Filter.Compare(column.name(), comparison, value(column, json.get(2)));
  }

  private Filter in(JsonNode json) {
    JsonNode values = json.get(2);
    if (!values.isArray()) {
      throw malformed(json);
    }
    Column column = column(json);
    return Filter.in(
        column.name(),
        IntStream.range(0, values.size()).mapToObj(i -> value(column, values.get(i))).toList());
  }

  private Column column(JsonNode json) {
    return table.schema().column(json.get(1).asText());
  }

  private Object value(Column column, JsonNode json) {
    Object value = ValueJson.read(column.type(), json, table.timeZone());
    if (value == null) {
      throw new InvalidInputException(
          "No value compares with null. Use [\"NULL\", \"%s\"].".formatted(column.name()));
    }
    return value;
  }

  private static JsonNode sized(JsonNode json, int size) {
    if (json.size() != size) {
      throw malformed(json);
    }
    return json;
  }

  private static InvalidInputException malformed(JsonNode json) {
    return new InvalidInputException(
        ("%s is not a predicate. Use [op, column, value] with =, !=, <, <=, > or >=; [\"IN\", column, [values]];"
                + " [\"NULL\" or \"NOTNULL\", column]; or [\"AND\", \"OR\" or \"NOT\", predicates...].")
            .formatted(json));
  }
}
