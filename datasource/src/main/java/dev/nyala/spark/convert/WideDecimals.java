package dev.nyala.spark.convert;

import dev.nyala.internal.vector.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** Unscaled decimals of more than 18 digits, which vectors hold as 16 big-endian bytes. */
public final class WideDecimals {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final int BYTES = 16;
  private static final long SHORT_LIMIT = 1_000_000_000_000_000_000L;

  private WideDecimals() {}

  /** Whether the value has at most 18 digits, so that {@link #low} is all of it. */
  public static boolean isShort(BytesVector vector, int row) {
    long low = low(vector, row);
    return (long) LONGS.get(vector.data(), vector.start(row)) == low >> 63
        && -SHORT_LIMIT < low
        && low < SHORT_LIMIT;
  }

  public static long low(BytesVector vector, int row) {
    return (long) LONGS.get(vector.data(), vector.start(row) + Long.BYTES);
  }

  public static BigInteger get(BytesVector vector, int row) {
    return new BigInteger(vector.data(), vector.start(row), BYTES);
  }

  public static void add(BytesVector vector, BigInteger unscaled) {
    int start = vector.addUnfilled(BYTES);
    LONGS.set(vector.data(), start, unscaled.shiftRight(Long.SIZE).longValue());
    LONGS.set(vector.data(), start + Long.BYTES, unscaled.longValue());
  }
}
