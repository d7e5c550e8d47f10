package dev.nyala.internal.partition;

import dev.nyala.internal.definition.HashLevel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Kudu's choice of a hash bucket: 64-bit MurmurHash2 of the encoded columns. */
public final class Buckets {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
  private static final int SHIFT = 47;

  private Buckets() {}

  public static int of(HashLevel level, byte[] key, int start, int length) {
    // The seed is unsigned. Libraries' versions take no offset, and would cost a copy per row.
    long hash = Integer.toUnsignedLong(level.seed()) ^ (length * MULTIPLIER);
    int tail = length % Long.BYTES;
    int end = start + length - tail;
    for (int at = start; at < end; at += Long.BYTES) {
      long word = (long) LONG.get(key, at) * MULTIPLIER;
      hash = (hash ^ ((word ^ (word >>> SHIFT)) * MULTIPLIER)) * MULTIPLIER;
    }
    for (int i = 0; i < tail; i++) {
      hash ^= (key[end + i] & 0xFFL) << (Byte.SIZE * i);
    }
    hash = tail > 0 ? hash * MULTIPLIER : hash;
    hash = (hash ^ (hash >>> SHIFT)) * MULTIPLIER;
    hash ^= hash >>> SHIFT;
    if (Integer.bitCount(level.buckets()) == 1) {
      return (int) hash & (level.buckets() - 1);
    }
    // An unsigned remainder; Java 17's own is slow.
    return (int) ((((hash >>> 1) % level.buckets() << 1) + (hash & 1)) % level.buckets());
  }
}
