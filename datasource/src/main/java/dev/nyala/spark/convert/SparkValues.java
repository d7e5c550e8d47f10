package dev.nyala.spark.convert;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** Converts single values between storage's form and the one inside Spark's rows and literals. */
public final class SparkValues {
  private SparkValues() {}

  public static @Nullable Object toSpark(ColumnType type, @Nullable Object value) {
    Vector vector = Vector.of(type, 1);
    Values.append(vector, type, value);
    return new VectorViews(List.of(type))
        .rows(new Batch(new Vector[] {vector}, 1))
        .get(0)
        .get(0, SparkTypes.inRows(type));
  }

  public static @Nullable Object fromSpark(ColumnType type, @Nullable Object value) {
    Vector vector = Vector.of(type, 1);
    new VectorFiller(type, vector).add(new GenericInternalRow(new Object[] {value}), 0);
    return Values.get(vector, type, 0);
  }
}
