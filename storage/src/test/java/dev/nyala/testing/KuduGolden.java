package dev.nyala.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nyala.filter.Filter;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** Tables, rows and filters for which a real Kudu gave the placement and the pruning. */
public final class KuduGolden {
  private KuduGolden() {}

  public static List<JsonNode> tables() {
    return items(read("placement.json").get("tables"));
  }

  public static List<JsonNode> pruningCases(String table) {
    return items(read("pruning.json").get("cases")).stream()
        .filter(each -> each.get("table").asText().equals(table))
        .toList();
  }

  public static List<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false).toList();
  }

  public static TableSpec spec(JsonNode table) {
    TableSpec.Builder spec = TableSpec.builder().hashLevels(hash(table.get("hash")));
    List<JsonNode> columns = items(table.get("columns"));
    columns.forEach(
        column -> spec.column(column.get("name").asText(), type(column.get("type").asText())));
    spec.primaryKey(
        columns.stream()
            .filter(column -> column.path("key").asBoolean())
            .map(column -> column.get("name").asText())
            .toList());
    List<String> rangeColumns =
        items(table.get("rangeColumns")).stream().map(JsonNode::asText).toList();
    Schema schema = new Schema(spec.rangeColumns(rangeColumns).build().columns(), List.of(), false);
    for (JsonNode range : table.get("ranges")) {
      Function<JsonNode, List<Object>> values =
          bound ->
              IntStream.range(0, bound.size())
                  .mapToObj(i -> value(schema.column(rangeColumns.get(i)).type(), bound.get(i)))
                  .toList();
      spec.range(
          new RangeSpec(
              new RangeBound(values.apply(range.get("lower")), true),
              new RangeBound(values.apply(range.get("upper")), false),
              hash(range.path("hash"))));
    }
    return spec.build();
  }

  public static Object value(ColumnType type, JsonNode json) {
    boolean isCount = type == ColumnType.Scalar.DATE || type == ColumnType.Scalar.TIMESTAMP;
    return isCount
        ? Values.fromLong(type, json.asLong())
        : ValueJson.read(type, json, ZoneOffset.UTC);
  }

  public static Filter filter(Schema schema, JsonNode predicates) {
    return new Filter.And(
        items(predicates).stream()
            .map(each -> predicate(schema.column(each.get(1).asText()), each))
            .toList());
  }

  private static Filter predicate(Column column, JsonNode json) {
    String name = column.name();
    Supplier<Object> value = () -> value(column.type(), json.get(2));
    return switch (json.get(0).asText()) {
      case "NULL" -> Filter.isNull(name);
      case "NOTNULL" -> Filter.not(Filter.isNull(name));
      case "IN" ->
          Filter.in(
              name, items(json.get(2)).stream().map(each -> value(column.type(), each)).toList());
      case "<" -> Filter.less(name, value.get());
      case "<=" -> Filter.atMost(name, value.get());
      case "=" -> Filter.equal(name, value.get());
      case ">=" -> Filter.atLeast(name, value.get());
      case ">" -> Filter.greater(name, value.get());
      default -> throw new IllegalArgumentException(json.toString());
    };
  }

  private static List<HashSpec> hash(JsonNode levels) {
    return items(levels).stream()
        .map(
            level ->
                new HashSpec(
                    items(level.get("columns")).stream().map(JsonNode::asText).toList(),
                    level.get("buckets").asInt(),
                    level.get("seed").asInt()))
        .toList();
  }

  public static ColumnType type(String name) {
    String[] parts = name.split("[(,)]", -1);
    return switch (parts[0]) {
      case "int8" -> ColumnType.Scalar.TINYINT;
      case "int16" -> ColumnType.Scalar.SMALLINT;
      case "int32" -> ColumnType.Scalar.INT;
      case "int64" -> ColumnType.Scalar.BIGINT;
      case "unixtime_micros" -> ColumnType.Scalar.TIMESTAMP;
      case "varchar" -> new ColumnType.Varchar(Integer.parseInt(parts[1]));
      case "decimal" ->
          new ColumnType.Decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
      default -> ColumnType.Scalar.valueOf(name.toUpperCase(Locale.ROOT));
    };
  }

  private static JsonNode read(String file) {
    try {
      return new ObjectMapper().readTree(Path.of("../test-data/kudu", file).toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
