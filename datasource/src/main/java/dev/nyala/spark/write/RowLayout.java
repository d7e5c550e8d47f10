package dev.nyala.spark.write;

import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a write finds its columns in Spark's rows.
 *
 * @param types the types in the rows, which have the layouts of the table's
 * @param operationField the place of the text that gives each row's operation, or -1
 * @param operationPerRow whether the write was begun with an operation for each row
 */
public record RowLayout(
    String table, int[] places, List<ColumnType> types, int operationField, boolean operationPerRow)
    implements Serializable {
  /** Rows that hold exactly these columns, and whose operations the caller gives. */
  public static RowLayout withOperations(String table, List<Column> columns) {
    return new RowLayout(
        table,
        IntStream.range(0, columns.size()).toArray(),
        columns.stream().map(Column::type).toList(),
        -1,
        true);
  }

  /** The layout for rows whose fields have moved: field i is now at {@code moved[i]}. */
  RowLayout relocated(int[] moved) {
    return new RowLayout(
        table,
        Arrays.stream(places).map(place -> moved[place]).toArray(),
        types,
        operationField < 0 ? -1 : moved[operationField],
        operationPerRow);
  }
}
