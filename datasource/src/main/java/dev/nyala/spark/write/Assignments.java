package dev.nyala.spark.write;

import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.SparkTypes;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Which of Spark's types may be written to which column. */
final class Assignments {
  private Assignments() {}

  /** Spark's rule for INSERT, with struct fields matched by name and none dropped. */
  static boolean isSafe(DataType from, DataType to) {
    if (from instanceof ArrayType source && to instanceof ArrayType target) {
      return isSafe(source.elementType(), target.elementType());
    } else if (from instanceof MapType source && to instanceof MapType target) {
      return isSafe(source.keyType(), target.keyType())
          && isSafe(source.valueType(), target.valueType());
    } else if (from instanceof StructType source && to instanceof StructType target) {
      return Arrays.stream(source.fields())
          .allMatch(
              field ->
                  Arrays.stream(target.fields())
                      .anyMatch(
                          twin ->
                              twin.name().equalsIgnoreCase(field.name())
                                  && isSafe(field.dataType(), twin.dataType())));
    }
    return Cast.canANSIStoreAssign(from, to);
  }

  /** Whether the values go into the column's vector as they are. */
  static boolean needsNoCast(DataType from, ColumnType to) {
    return DataType.equalsIgnoreCaseAndNullability(from, SparkTypes.inRows(to))
        || SparkTypes.flat(from)
            .filter(type -> type.widensTo(to) && Vector.isBytes(type) == Vector.isBytes(to))
            .isPresent();
  }
}
