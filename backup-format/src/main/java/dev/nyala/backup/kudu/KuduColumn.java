package dev.nyala.backup.kudu;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Moves one column of a row group into vectors.
 *
 * @param stored null if the file lacks the column, which then reads as its initial default
 */
record KuduColumn(Column column, @Nullable ColumnReader stored, boolean julianDates) {
  void read(int count, Vector into) {
    ColumnReader reader = stored;
    for (int i = 0; i < count; i++) {
      if (reader == null) {
        Values.append(into, column.type(), column.initialDefault());
        continue;
      }
      if (reader.getCurrentDefinitionLevel() < reader.getDescriptor().getMaxDefinitionLevel()) {
        into.appendNull();
      } else if (into instanceof LongVector longs) {
        longs.add(number(reader));
      } else {
        ((BytesVector) into).add(bytes(reader));
      }
      reader.consume();
    }
  }

  private long number(ColumnReader reader) {
    PrimitiveType type = reader.getDescriptor().getPrimitiveType();
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> reader.getBoolean() ? 1 : 0;
      case INT32 ->
          julianDates && column.type() == ColumnType.Scalar.DATE
              ? SparkCalendar.gregorianDay(reader.getInteger())
              : reader.getInteger();
      case INT64 -> isMillis(type) ? Math.multiplyExact(reader.getLong(), 1000) : reader.getLong();
      case INT96 -> SparkCalendar.micros(reader.getBinary().toByteBuffer());
      case FLOAT -> Double.doubleToRawLongBits(reader.getFloat());
      case DOUBLE -> Double.doubleToRawLongBits(reader.getDouble());
      case BINARY, FIXED_LEN_BYTE_ARRAY ->
          new BigInteger(reader.getBinary().getBytesUnsafe()).longValueExact();
    };
  }

  private static boolean isMillis(PrimitiveType type) {
    return type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation timestamp
        && timestamp.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS;
  }

  private byte[] bytes(ColumnReader reader) {
    if (!(column.type() instanceof ColumnType.Decimal)) {
      return reader.getBinary().getBytesUnsafe();
    }
    boolean narrow =
        reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName().javaType.isPrimitive();
    return Values.toBytes(
        new BigDecimal(
            narrow
                ? BigInteger.valueOf(number(reader))
                : new BigInteger(reader.getBinary().getBytesUnsafe())));
  }
}
