package dev.nyala.examples.tpch;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_from_unix_date;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-H's tables as DataFrames. Scale 1 has six million line items. */
public final class TpchData {
  /** Each table's primary key. */
  public static final Map<String, List<String>> KEYS =
      Map.of(
          "lineitem", List.of("l_orderkey", "l_linenumber"),
          "orders", List.of("o_orderkey"),
          "customer", List.of("c_custkey"),
          "part", List.of("p_partkey"),
          "partsupp", List.of("ps_partkey", "ps_suppkey"),
          "supplier", List.of("s_suppkey"),
          "nation", List.of("n_nationkey"),
          "region", List.of("r_regionkey"));

  private TpchData() {}

  /** Generates a table on the executors, in the order of its first key column. */
  public static Dataset<Row> generate(
      SparkSession spark, String table, double scale, Money money, int partitions) {
    List<? extends TpchColumn<?>> columns = TpchTable.getTable(table).getColumns();
    StructType generated = new StructType();
    for (TpchColumn<?> column : columns) {
      generated = generated.add(column.getColumnName(), generatedType(column), false);
    }
    FlatMapFunction<Long, Row> generator =
        part -> rows(TpchTable.getTable(table), scale, part.intValue(), partitions);
    return spark
        .range(1, partitions + 1L, 1, partitions)
        .flatMap(generator, Encoders.row(generated))
        .select(columns.stream().map(column -> typed(column, money)).toArray(Column[]::new));
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    return StreamSupport.stream(table.createGenerator(scale, part, parts).spliterator(), false)
        .map(entity -> table.getColumns().stream().map(column -> value(column, entity)).toArray())
        .map(RowFactory::create)
        .iterator();
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> column.getDate(entity);
      case DOUBLE -> column.getDouble(entity);
      case VARCHAR -> column.getString(entity);
    };
  }

  private static DataType generatedType(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER, DATE -> DataTypes.IntegerType;
      case DOUBLE -> DataTypes.DoubleType;
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static Column typed(TpchColumn<?> column, Money money) {
    String name = column.getColumnName();
    return switch (column.getType().getBase()) {
      case DATE -> date_from_unix_date(col(name)).as(name);
      case DOUBLE -> col(name).cast(money.type()).as(name);
      case IDENTIFIER, INTEGER, VARCHAR -> col(name);
    };
  }
}
