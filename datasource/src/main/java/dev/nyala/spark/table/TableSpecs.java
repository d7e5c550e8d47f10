package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.sql.CreateStatement;
import dev.nyala.spark.write.WriteOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Maps the properties of Spark's tables to a table's definition, and back. */
public final class TableSpecs {
  private TableSpecs() {}

  public static TableSpec of(
      TableName name, List<Column> columns, Transform[] transforms, Map<String, String> given) {
    return StoredTable.explained(
        name,
        () -> {
          Map<String, String> properties = new HashMap<>();
          given.forEach((key, value) -> properties.put(key.replaceFirst("^option\\.", ""), value));
          checkProvider(properties.remove(TableCatalog.PROP_PROVIDER));
          for (String clause :
              List.of(
                  TableCatalog.PROP_LOCATION,
                  TableCatalog.PROP_EXTERNAL,
                  TableCatalog.PROP_COLLATION)) {
            if (properties.containsKey(clause)) {
              throw new InvalidInputException(
                  "It cannot have its own %s. Leave that out: tables lie in their catalog's store, and compare text as bytes."
                      .formatted(clause));
            }
          }
          String comment =
              Objects.requireNonNullElse(properties.remove(TableCatalog.PROP_COMMENT), "");
          String owner = Objects.requireNonNullElse(properties.remove(TableCatalog.PROP_OWNER), "");
          return Transforms.apply(transforms, CreateStatement.toSpec(columns, properties))
              .toBuilder()
              .comment(comment)
              .owner(owner)
              .build();
        });
  }

  /** The table that a DataFrame and the options of its write describe. */
  public static TableSpec forRows(
      TableName name, StructType rows, Transform[] transforms, Map<String, String> options) {
    WriteOptions write = WriteOptions.parse(options);
    Map<String, String> properties = new Options(options).select(WriteOptions.TABLE_PROPERTIES);
    properties.put(TableCatalog.PROP_OWNER, SparkSession.active().sparkContext().sparkUser());
    List<Column> columns =
        StoredTable.explained(
            name,
            () ->
                Arrays.stream(rows.fields())
                    .filter(field -> !write.isOperationColumn(field.name()))
                    .map(SparkColumns::fromSpark)
                    .toList());
    return of(name, columns, transforms, properties);
  }

  /** saveAsTable passes Spark's default format when the user has named none. */
  private static void checkProvider(@Nullable String provider) {
    if (provider != null
        && Stream.of(NyalaTable.FORMAT, "kudu", SQLConf.get().defaultDataSourceName())
            .noneMatch(provider::equalsIgnoreCase)) {
      throw new InvalidInputException(
          "It cannot use the format '%s' in this catalog. Write USING nyala, or name another catalog."
              .formatted(provider));
    }
  }

  /** Whether the properties name a key. */
  public static boolean namesKey(Map<String, String> properties) {
    return !new Options(properties)
        .select(List.of(TableProperties.PRIMARY_KEY, TableProperties.NON_UNIQUE_PRIMARY_KEY))
        .isEmpty();
  }

  static Map<String, String> properties(TableShape shape) {
    Map<String, String> properties = new TreeMap<>(TableProperties.of(shape.toSpec()));
    properties.put(TableCatalog.PROP_PROVIDER, NyalaTable.FORMAT);
    properties.put(TableCatalog.PROP_COMMENT, shape.definition().comment());
    properties.put(TableCatalog.PROP_OWNER, shape.definition().owner());
    properties.remove(TableCatalog.PROP_COMMENT, "");
    properties.remove(TableCatalog.PROP_OWNER, "");
    return properties;
  }
}
