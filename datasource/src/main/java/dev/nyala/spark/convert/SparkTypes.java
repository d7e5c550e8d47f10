package dev.nyala.spark.convert;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;

/** Maps column types to Spark's and back. */
public final class SparkTypes {
  private SparkTypes() {}

  /** The type as it is declared, which may be VARCHAR. */
  public static DataType toSpark(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return DataTypes.createDecimalType(decimal.precision(), decimal.scale());
    } else if (type instanceof ColumnType.Varchar varchar) {
      return DataTypes.createVarcharType(varchar.length());
    } else if (type instanceof ColumnType.ArrayOf array) {
      return DataTypes.createArrayType(toSpark(array.element()), true);
    } else if (type instanceof ColumnType.MapOf map) {
      return DataTypes.createMapType(toSpark(map.key()), toSpark(map.value()), true);
    } else if (type instanceof ColumnType.StructOf struct) {
      return DataTypes.createStructType(
          struct.fields().stream()
              .map(field -> DataTypes.createStructField(field.name(), toSpark(field.type()), true))
              .toList());
    }
    return switch ((ColumnType.Scalar) type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
    };
  }

  /** The type as Spark computes with it: VARCHAR is STRING. */
  public static DataType inRows(ColumnType type) {
    return CharVarcharUtils.replaceCharVarcharWithString(toSpark(type));
  }

  /** The schema of rows that hold these columns. */
  public static StructType schema(List<Column> columns) {
    return DataTypes.createStructType(
        columns.stream()
            .map(
                column ->
                    DataTypes.createStructField(
                        column.name(), inRows(column.type()), column.nullable()))
            .toList());
  }

  /** The column type for one of Spark's, or an error that says what to use instead. */
  public static ColumnType fromSpark(DataType type) {
    if (type instanceof ArrayType array) {
      return new ColumnType.ArrayOf(fromSpark(array.elementType()));
    } else if (type instanceof MapType map) {
      return new ColumnType.MapOf(fromSpark(map.keyType()), fromSpark(map.valueType()));
    } else if (type instanceof StructType struct) {
      return new ColumnType.StructOf(
          Arrays.stream(struct.fields())
              .map(field -> new ColumnType.Field(field.name(), fromSpark(field.dataType())))
              .toList());
    }
    return flat(type)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "The type %s cannot be stored. Use %s."
                        .formatted(type.sql(), substitute(type))));
  }

  /** The column type for one of Spark's that is not nested, if there is one. */
  public static Optional<ColumnType> flat(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() < 0
          ? Optional.empty()
          : Optional.of(new ColumnType.Decimal(decimal.precision(), decimal.scale()));
    } else if (type instanceof VarcharType varchar && varchar.isUTF8BinaryCollation()) {
      return Optional.of(new ColumnType.Varchar(varchar.length()));
    }
    for (ColumnType scalar : ColumnType.Scalar.values()) {
      if (toSpark(scalar).equals(type)) {
        return Optional.of(scalar);
      }
    }
    return Optional.empty();
  }

  private static String substitute(DataType type) {
    if (type instanceof StringType) {
      return "STRING or VARCHAR(n), with no collation";
    }
    return type instanceof NullType
        ? "CAST(NULL AS type) to say which type it has"
        : "a number, STRING, BINARY, DATE or TIMESTAMP, or an ARRAY, MAP or STRUCT of them";
  }
}
