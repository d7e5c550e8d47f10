package dev.nyala.spark.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Suggestions;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a DataFrame, matched by name with a table's.
 *
 * @param added the columns that the table lacks and is to get
 * @param operationField the place of the column with each row's operation, or -1
 */
record ColumnMatch(List<Pair> pairs, List<Column> added, int operationField) {
  /** A column that is written, and its place in the rows. */
  record Pair(int place, StructField field, Column column) {}

  static ColumnMatch of(StructType rows, Schema schema, WriteOptions options) {
    checkDistinct(rows);
    List<Pair> pairs = new ArrayList<>();
    List<Column> added = new ArrayList<>();
    int operationField = -1;
    for (int place = 0; place < rows.size(); place++) {
      StructField field = rows.fields()[place];
      Optional<Column> column = schema.find(field.name());
      if (options.isOperationColumn(field.name())) {
        checkOperationColumn(field, column.isPresent());
        operationField = place;
      } else if (!options.operation().isDelete() || column.filter(schema::isKey).isPresent()) {
        if (column.isEmpty()) {
          added.add(newColumn(field, schema, options));
        }
        pairs.add(new Pair(place, field, column.orElseGet(() -> added.get(added.size() - 1))));
      }
    }
    if (options.operationColumn().isPresent() && operationField < 0) {
      throw new InvalidInputException(
          "The rows have no column '%s' to be their operationColumn. Use one of: %s."
              .formatted(options.operationColumn().get(), String.join(", ", rows.fieldNames())));
    }
    pairs.forEach(ColumnMatch::checkAssignable);
    return new ColumnMatch(pairs, added, operationField);
  }

  private static void checkDistinct(StructType rows) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : rows.fieldNames()) {
      if (!seen.add(name)) {
        throw new InvalidInputException(
            "The rows have two columns named '%s'. Drop or rename one of them.".formatted(name));
      }
    }
  }

  private static void checkOperationColumn(StructField field, boolean isStored) {
    if (isStored) {
      throw new InvalidInputException(
          "The operationColumn '%s' is also a column of the table. Give it another name."
              .formatted(field.name()));
    } else if (!(field.dataType() instanceof StringType)) {
      throw new InvalidInputException(
          "The operationColumn '%s' is %s. Make it a STRING such as 'upsert' or 'delete'."
              .formatted(field.name(), field.dataType().sql()));
    }
  }

  private static Column newColumn(StructField field, Schema schema, WriteOptions options) {
    if (!options.mergeSchema()) {
      throw new InvalidInputException(
          "There is no column '%s'.%s Drop or rename it in the DataFrame, or set mergeSchema to true to add it to the table."
              .formatted(
                  field.name(),
                  Suggestions.didYouMean(
                      field.name(), schema.columns().stream().map(Column::name).toList())));
    }
    return SparkColumns.fromSpark(field);
  }

  private static void checkAssignable(Pair pair) {
    if (!Assignments.isSafe(pair.field().dataType(), SparkTypes.inRows(pair.column().type()))) {
      throw mismatch(pair);
    }
  }

  static InvalidInputException mismatch(Pair pair) {
    return new InvalidInputException(
        "Column '%s' is %s, but the rows have %s. Cast it to %2$s before the write."
            .formatted(pair.column().name(), pair.column().type(), pair.field().dataType().sql()));
  }

  /** The first column that has to be cast before it is stored. */
  Optional<Pair> needingCast() {
    return pairs.stream()
        .filter(pair -> !Assignments.needsNoCast(pair.field().dataType(), pair.column().type()))
        .findFirst();
  }

  /** The rows' schema, with the table's type for each column that is written. */
  StructType withTableTypes(StructType rows) {
    StructField[] fields = rows.fields().clone();
    pairs.forEach(
        pair ->
            fields[pair.place()] =
                DataTypes.createStructField(
                    pair.field().name(), SparkTypes.inRows(pair.column().type()), true));
    return new StructType(fields);
  }
}
