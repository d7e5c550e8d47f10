package dev.nyala.spark.procedure;

import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.io.FileStores;
import dev.nyala.schema.Column;
import dev.nyala.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Reads a Hive-style tree of files as rows for a table. */
record TreeImport(SparkSession spark, TableDefinition table, String uri, String format) {
  private static final Set<String> UNTYPED_FORMATS = Set.of("csv", "json");

  /**
   * Values that are text in the tree take the table's types, so that {@code code=007} stays text.
   */
  Dataset<Row> rows() {
    Dataset<Row> guessed = load(reader());
    Set<String> levels = directoryColumns(guessed);
    List<StructField> fields = new ArrayList<>();
    for (StructField field : guessed.schema().fields()) {
      Column column = table.schema().column(field.name());
      boolean isText = levels.contains(field.name()) || UNTYPED_FORMATS.contains(format);
      fields.add(
          isText
              ? DataTypes.createStructField(field.name(), SparkTypes.inRows(column.type()), true)
              : field);
    }
    // Hive gives empty text and null one directory, and a key cannot be null.
    String[] keyLevels =
        levels.stream()
            .filter(name -> table.schema().isKey(table.schema().column(name)))
            .map(QuotingUtils::quoteIdentifier)
            .toArray(String[]::new);
    return load(reader().schema(DataTypes.createStructType(fields))).na().fill("", keyLevels);
  }

  private DataFrameReader reader() {
    return spark
        .read()
        .format(format)
        .option("timeZone", table.timeZone().getId())
        .option("mergeSchema", true)
        .option("header", true)
        .option("mode", "FAILFAST");
  }

  private Dataset<Row> load(DataFrameReader reader) {
    return reader.load(FileStores.withoutCredentials(uri.strip()));
  }

  private static Set<String> directoryColumns(Dataset<Row> tree) {
    return tree.queryExecution().analyzed() instanceof LogicalRelation plan
            && plan.relation() instanceof HadoopFsRelation files
        ? Set.of(files.partitionSchema().fieldNames())
        : Set.of();
  }
}
