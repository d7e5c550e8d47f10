package dev.nyala.internal.definition;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/** The stored form of a table's definition, in its log and in backups. */
public final class DefinitionJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private DefinitionJson() {}

  public static String write(TableDefinition table) {
    return toTree(table).toString();
  }

  public static TableDefinition read(String text) {
    try {
      return fromTree(JSON.readTree(text));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode toTree(TableDefinition table) {
    ObjectNode json = JSON.createObjectNode();
    json.putArray("columns")
        .addAll(table.schema().columns().stream().map(DefinitionJson::write).toList());
    json.set("keyIds", ValueJson.write(table.schema().keyIds()));
    json.put("autoIncrementing", table.schema().autoIncrementing())
        .put("nextColumnId", table.nextColumnId());
    ArrayNode hash = json.putArray("hash");
    for (HashLevel level : table.hash()) {
      hash.addObject()
          .put("buckets", level.buckets())
          .put("seed", level.seed())
          .set("columnIds", ValueJson.write(level.columnIds()));
    }
    json.set("rangeColumnIds", ValueJson.write(table.rangeColumnIds()));
    json.put("comment", table.comment()).put("owner", table.owner());
    new TreeMap<>(table.properties()).forEach(json.putObject("properties")::put);
    return json;
  }

  public static TableDefinition fromTree(JsonNode json) {
    return new TableDefinition(
        new Schema(
            list(json.required("columns"), DefinitionJson::column),
            list(json.required("keyIds"), JsonNode::asInt),
            json.required("autoIncrementing").asBoolean()),
        json.required("nextColumnId").asInt(),
        list(
            json.required("hash"),
            level ->
                new HashLevel(
                    list(level.required("columnIds"), JsonNode::asInt),
                    level.required("buckets").asInt(),
                    level.required("seed").asInt())),
        list(json.required("rangeColumnIds"), JsonNode::asInt),
        json.required("comment").asText(),
        json.required("owner").asText(),
        texts(json.required("properties")));
  }

  private static JsonNode write(Column column) {
    ObjectNode json = JSON.createObjectNode().put("id", column.id()).put("name", column.name());
    json.set("type", write(column.type()));
    json.put("nullable", column.nullable())
        .put("immutable", column.immutable())
        .put("comment", column.comment());
    json.set("default", ValueJson.write(column.defaultValue()));
    json.set("initialDefault", ValueJson.write(column.initialDefault()));
    new TreeMap<>(column.attributes()).forEach(json.putObject("attributes")::put);
    return json;
  }

  private static Column column(JsonNode json) {
    ColumnType type = type(json.required("type"));
    return new Column(
        json.required("id").asInt(),
        json.required("name").asText(),
        type,
        json.required("nullable").asBoolean(),
        ValueJson.read(type, json.required("default"), ZoneOffset.UTC),
        ValueJson.read(type, json.required("initialDefault"), ZoneOffset.UTC),
        json.required("immutable").asBoolean(),
        json.required("comment").asText(),
        texts(json.required("attributes")));
  }

  private static JsonNode write(ColumnType type) {
    ObjectNode json = JSON.createObjectNode();
    if (type instanceof ColumnType.Decimal decimal) {
      return json.put("kind", "DECIMAL")
          .put("precision", decimal.precision())
          .put("scale", decimal.scale());
    } else if (type instanceof ColumnType.Varchar varchar) {
      return json.put("kind", "VARCHAR").put("length", varchar.length());
    } else if (type instanceof ColumnType.ArrayOf array) {
      return json.put("kind", "ARRAY").set("element", write(array.element()));
    } else if (type instanceof ColumnType.MapOf map) {
      json.put("kind", "MAP").set("key", write(map.key()));
      return json.set("value", write(map.value()));
    } else if (type instanceof ColumnType.StructOf struct) {
      ArrayNode fields = json.put("kind", "STRUCT").putArray("fields");
      struct
          .fields()
          .forEach(
              field ->
                  fields.addObject().put("name", field.name()).set("type", write(field.type())));
      return json;
    }
    return json.put("kind", type.toString());
  }

  private static ColumnType type(JsonNode json) {
    String kind = json.required("kind").asText();
    return switch (kind) {
      case "DECIMAL" ->
          new ColumnType.Decimal(
              json.required("precision").asInt(), json.required("scale").asInt());
      case "VARCHAR" -> new ColumnType.Varchar(json.required("length").asInt());
      case "ARRAY" -> new ColumnType.ArrayOf(type(json.required("element")));
      case "MAP" -> new ColumnType.MapOf(type(json.required("key")), type(json.required("value")));
      case "STRUCT" ->
          new ColumnType.StructOf(
              list(
                  json.required("fields"),
                  field ->
                      new ColumnType.Field(
                          field.required("name").asText(), type(field.required("type")))));
      default -> ColumnType.Scalar.valueOf(kind);
    };
  }

  private static <T> List<T> list(JsonNode array, Function<JsonNode, T> item) {
    return StreamSupport.stream(array.spliterator(), false).map(item).toList();
  }

  private static Map<String, String> texts(JsonNode object) {
    return object.properties().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, field -> field.getValue().asText()));
  }
}
