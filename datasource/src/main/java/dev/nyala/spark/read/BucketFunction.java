package dev.nyala.spark.read;

import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.partition.Buckets;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.SparkValues;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** {@code bucket(n, value)}: the bucket of a value in a hash level of one column and no seed. */
public final class BucketFunction implements UnboundFunction {
  public static final String NAME = "bucket";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "bucket(n, value): the value's hash bucket, from 0 to n - 1";
  }

  @Override
  public BoundFunction bind(StructType arguments) {
    Optional<ColumnType> type =
        arguments.size() == 2
            ? SparkTypes.flat(arguments.fields()[1].dataType())
            : Optional.empty();
    return new Bound(
        type.filter(
                flat ->
                    flat != ColumnType.Scalar.BOOLEAN && !flat.widensTo(ColumnType.Scalar.DOUBLE))
            .orElseThrow(
                () ->
                    new UnsupportedOperationException(
                        "Give the number of buckets and a value of a type that a key can have.")));
  }

  private record Bound(ColumnType type) implements ScalarFunction<Integer> {
    @Override
    public String name() {
      return NAME;
    }

    /** Equal values of different types hash differently. */
    @Override
    public String canonicalName() {
      return "nyala.bucket(" + type + ")";
    }

    @Override
    public DataType[] inputTypes() {
      return new DataType[] {DataTypes.IntegerType, SparkTypes.inRows(type)};
    }

    @Override
    public DataType resultType() {
      return DataTypes.IntegerType;
    }

    @Override
    public @Nullable Integer produceResult(InternalRow arguments) {
      Object value = SparkValues.fromSpark(type, arguments.get(1, SparkTypes.inRows(type)));
      if (value == null || arguments.isNullAt(0) || arguments.getInt(0) < 1) {
        return null;
      }
      byte[] key = new KeyCodec(List.of(Column.of(NAME, type))).encode(List.of(value)).toArray();
      return Buckets.of(new HashLevel(List.of(), arguments.getInt(0), 0), key, 0, key.length);
    }
  }
}
