package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.convert.WideDecimals;
import java.math.BigInteger;

/** Facts about numeric types. Integers and decimals are exact, and are computed unscaled. */
final class Numbers {
  static final int MAX_DIGITS = 38;

  private Numbers() {}

  static boolean isInteger(ColumnType type) {
    return type.widensTo(ColumnType.Scalar.BIGINT);
  }

  static boolean isFloating(ColumnType type) {
    return type.widensTo(ColumnType.Scalar.DOUBLE);
  }

  /** The smallest decimal type that holds every value of an exact type. */
  static ColumnType.Decimal asDecimal(ColumnType type) {
    return type instanceof ColumnType.Decimal decimal
        ? decimal
        : new ColumnType.Decimal(max(type).toString().length(), 0);
  }

  /** The highest unscaled value of an exact type. */
  static BigInteger max(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
    }
    return BigInteger.valueOf(
        switch ((ColumnType.Scalar) type) {
          case TINYINT -> Byte.MAX_VALUE;
          case SMALLINT -> Short.MAX_VALUE;
          case INT -> Integer.MAX_VALUE;
          default -> Long.MAX_VALUE;
        });
  }

  /** The lowest unscaled value of an exact type. */
  static BigInteger min(ColumnType type) {
    return type instanceof ColumnType.Decimal ? max(type).negate() : max(type).not();
  }

  /** Appends an unscaled value that fits the vector's type. */
  static void append(Vector vector, BigInteger unscaled) {
    if (vector instanceof LongVector longs) {
      longs.add(unscaled.longValueExact());
    } else {
      WideDecimals.add((BytesVector) vector, unscaled);
    }
  }
}
