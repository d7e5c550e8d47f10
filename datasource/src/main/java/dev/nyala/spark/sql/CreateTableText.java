package dev.nyala.spark.sql;

import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** Writes the CREATE TABLE statement that makes a table's twin, in any session time zone. */
final class CreateTableText {
  /** The values of {@code range_every} that an EVERY clause gives back unchanged. */
  private static final Pattern EVERY_CLAUSE =
      Pattern.compile("VALUE|\\d+( START -?\\d+)?|INTERVAL \\d+ [A-Za-z]+");

  private final TableShape shape;
  private final TableSpec spec;
  private final Optional<String> every;

  CreateTableText(TableShape shape) {
    this.shape = shape;
    this.spec = shape.toSpec();
    this.every = Setting.RANGE_EVERY.in(spec.properties()).filter(EVERY_CLAUSE.asMatchPredicate());
  }

  String sql(Target target) {
    List<String> elements =
        new ArrayList<>(declaredColumns().stream().map(CreateTableText::column).toList());
    elements.add(
        (spec.nonUniqueKey() ? "NON UNIQUE " : "") + "PRIMARY KEY " + names(declaredKey()));
    return Stream.of(
            "CREATE TABLE " + target.sql() + " " + block(elements),
            partitioning(),
            spec.comment().isEmpty() ? "" : "COMMENT " + text(spec.comment()),
            "USING nyala",
            properties())
        .filter(clause -> !clause.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private List<String> declaredKey() {
    return spec.primaryKey().subList(0, spec.primaryKey().size() - (spec.nonUniqueKey() ? 1 : 0));
  }

  /** The generated id is left out, unless it has been moved or described since. */
  private List<Column> declaredColumns() {
    List<Column> columns = new ArrayList<>(spec.columns());
    if (spec.nonUniqueKey()) {
      Column id = shape.schema().column(Schema.AUTO_INCREMENTING_ID);
      int afterKey =
          declaredKey().stream()
              .mapToInt(name -> columns.indexOf(shape.schema().column(name)) + 1)
              .max()
              .orElse(0);
      if (columns.indexOf(id) == afterKey && id.comment().isEmpty() && id.attributes().isEmpty()) {
        columns.remove(id);
      }
    }
    return columns;
  }

  private static String column(Column column) {
    StringJoiner sql = new StringJoiner(" ");
    sql.add(QuotingUtils.quoteIdentifier(column.name()))
        .add(SparkTypes.toSpark(column.type()).sql());
    if (!column.nullable()) {
      sql.add("NOT NULL");
    }
    if (column.immutable()) {
      sql.add("IMMUTABLE");
    }
    for (StorageHint hint : StorageHint.values()) {
      Optional.ofNullable(column.attributes().get(hint.attribute()))
          .ifPresent(value -> sql.add(hint + " " + value));
    }
    if (column.defaultValue() != null) {
      sql.add("DEFAULT " + Values.literal(column.type(), column.defaultValue()));
    }
    if (!column.comment().isEmpty()) {
      sql.add("COMMENT " + text(column.comment()));
    }
    return sql.toString();
  }

  private String partitioning() {
    StringJoiner levels = new StringJoiner(", ", "PARTITION BY ", "").setEmptyValue("");
    if (!spec.hash().isEmpty()) {
      levels.add(hash(spec.hash(), ", "));
    }
    if (!spec.rangeColumns().isEmpty()) {
      List<String> ranges =
          shape.layout().entries().stream().map(entry -> partition(entry.range())).toList();
      String list = ranges.isEmpty() && every.isPresent() ? "" : " " + block(ranges);
      levels.add(
          "RANGE " + names(spec.rangeColumns()) + every.map(" EVERY "::concat).orElse("") + list);
    }
    return levels.toString();
  }

  private String partition(Range range) {
    String ownHash = hash(new Partitioning(shape.definition()).toSpec(range).hash(), " ");
    return ("PARTITION " + RangeText.sql(shape.definition(), range) + " " + ownHash)
        .stripTrailing();
  }

  static String hash(List<HashSpec> levels, String separator) {
    return levels.stream()
        .map(
            level ->
                "HASH %s PARTITIONS %s".formatted(names(level.columns()), level.buckets())
                    + (level.seed() == 0 ? "" : " SEED " + Integer.toUnsignedString(level.seed())))
        .collect(Collectors.joining(separator));
  }

  private String properties() {
    Map<String, String> properties = new TreeMap<>(spec.properties());
    every.ifPresent(shown -> properties.remove(Setting.RANGE_EVERY.name()));
    if (spec.rangeColumns().isEmpty()) {
      // With no RANGE clause, only the property can say that the one range is gone or hashed anew.
      Optional.ofNullable(TableProperties.of(spec).get(TableProperties.RANGES))
          .ifPresent(ranges -> properties.put(TableProperties.RANGES, ranges));
    }
    List<String> entries =
        properties.entrySet().stream()
            .map(entry -> text(entry.getKey()) + " = " + text(entry.getValue()))
            .toList();
    return entries.isEmpty() ? "" : "TBLPROPERTIES " + block(entries);
  }

  private static String block(List<String> lines) {
    return lines.isEmpty()
        ? "()"
        : lines.stream().collect(Collectors.joining(",\n  ", "(\n  ", ")"));
  }

  private static String names(List<String> names) {
    return names.stream()
        .map(QuotingUtils::quoteIdentifier)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String text(String text) {
    return Values.literal(ColumnType.Scalar.STRING, text);
  }
}
