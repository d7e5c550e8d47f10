package dev.nyala.internal.parquet.encoding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers at any offset of a byte array. */
public final class Words {
  /** The spare bytes at the end of a buffer, which let codecs move a whole word at a time. */
  public static final int SLACK = 16;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static int getInt(byte[] data, int at) {
    return (int) INT.get(data, at);
  }

  public static long getLong(byte[] data, int at) {
    return (long) LONG.get(data, at);
  }

  public static void putInt(byte[] data, int at, int value) {
    INT.set(data, at, value);
  }

  public static void putLong(byte[] data, int at, long value) {
    LONG.set(data, at, value);
  }
}
