package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.error.TableExistsException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableName;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.session.Stores;
import dev.nyala.spark.write.DataFrameWrite;
import dev.nyala.spark.write.Destination;
import dev.nyala.spark.write.WriteOptions;
import dev.nyala.spark.write.WriteReport;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import scala.jdk.javaapi.CollectionConverters;

/** What {@code DataFrameWriter.save} does in each mode. */
public final class Save {
  private static final String PARTITION_COLUMNS = "__partition_columns";

  private final Dataset<Row> rows;
  private final Map<String, String> given;
  private final Options options;
  private final DataFrameWrite write;
  private final TableName name;
  private final Warehouse warehouse;

  public Save(Dataset<Row> rows, Map<String, String> given) {
    this.rows = rows;
    this.given = given;
    this.options = new Options(given);
    this.write = new DataFrameWrite(rows, WriteOptions.parse(given), new WriteReport());
    this.name = options.tableName();
    this.warehouse = Stores.open(rows.sparkSession(), options);
  }

  public void run(SaveMode mode) {
    Optional<StoredTable> existing = warehouse.find(name);
    if (existing.isPresent()) {
      writeTo(existing.get(), mode);
      return;
    }
    try {
      new AbsentTable(warehouse, name, rows.schema(), partitionBy())
          .described(given)
          .createWith(write);
    } catch (TableExistsException createdMeanwhile) {
      writeTo(warehouse.table(name), mode);
    }
  }

  private void writeTo(StoredTable table, SaveMode mode) {
    if (mode == SaveMode.ErrorIfExists) {
      throw new TableExistsException(
          "Table '%s' already exists. Use mode(\"append\") to add, upsert or delete rows, or mode(\"overwrite\") to replace them."
              .formatted(table.name()));
    } else if (mode != SaveMode.Ignore) {
      checkKey(table);
      write.into(
          mode == SaveMode.Append
              ? Destination.of(table)
              : Destination.of(table).with(overwrite()));
    }
  }

  /** A job that believes in another key would not do what its author expects. */
  private void checkKey(StoredTable table) {
    Optional<List<String>> stated =
        options.text(TableProperties.PRIMARY_KEY).map(TableProperties::names);
    if (stated.isEmpty()) {
      return;
    }
    List<String> key =
        table.latest().schema().declaredKeyColumns().stream().map(Column::name).toList();
    if (!Transforms.sameNames(stated.get(), key)) {
      throw new InvalidInputException(
          "Table '%s' exists with the primary key %s, not %s. Correct the option primary_key, or write to another table."
              .formatted(table.name(), key, stated.get()));
    }
  }

  private UnaryOperator<Write.Builder> overwrite() {
    String mode =
        options
            .text(WriteOptions.OVERWRITE_MODE)
            .orElseGet(
                () -> rows.sparkSession().conf().get("spark.sql.sources.partitionOverwriteMode"));
    return switch (mode.strip().toLowerCase(Locale.ROOT)) {
      case "static" -> builder -> builder.overwrite(Filter.ALL);
      case "dynamic" -> Write.Builder::overwriteTouchedRanges;
      default ->
          throw new InvalidInputException(
              "The option 'partitionOverwriteMode' cannot be '%s'. Give static or dynamic."
                  .formatted(mode));
    };
  }

  private Transform[] partitionBy() {
    return options.text(PARTITION_COLUMNS).stream()
        .flatMap(
            json ->
                CollectionConverters.asJava(DataSourceUtils.decodePartitioningColumns(json))
                    .stream())
        .map(column -> Expressions.identity(QuotingUtils.quoteIdentifier(column)))
        .toArray(Transform[]::new);
  }
}
