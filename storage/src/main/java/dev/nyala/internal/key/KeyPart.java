package dev.nyala.internal.key;

import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.ColumnType;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How one column is encoded within a key, so that unsigned byte order is the values' order. As in
 * Kudu, a number is big-endian with its sign bit flipped, and text that is not last has each 00
 * written as 00 01 and ends with 00 00.
 *
 * @param width the bytes of a number, or 0 for text and binary
 */
public record KeyPart(ColumnType type, int width) implements Serializable {
  public static KeyPart of(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      return new KeyPart(type, decimal.precision() <= 9 ? 4 : decimal.fitsLong() ? 8 : 16);
    }
    return new KeyPart(
        type,
        switch (type instanceof ColumnType.Scalar scalar ? scalar : ColumnType.Scalar.STRING) {
          case BOOLEAN, TINYINT -> 1;
          case SMALLINT -> 2;
          case INT, DATE -> 4;
          case BIGINT, TIMESTAMP, TIMESTAMP_NTZ, FLOAT, DOUBLE -> 8;
          case STRING, BINARY -> 0;
        });
  }

  public boolean isFloating() {
    return type == ColumnType.Scalar.FLOAT || type == ColumnType.Scalar.DOUBLE;
  }

  /** Maps a double's bits to a long of the same order in Spark: one zero, and one NaN on top. */
  public static long orderedDouble(long bits) {
    long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
    return canonical ^ ((canonical >> 63) & Long.MAX_VALUE);
  }

  /** A value as it would be encoded last in a key. */
  public Bytes encode(Object value) {
    if (Vector.isBytes(type)) {
      byte[] bytes = Values.toBytes(value);
      if (width > 0) {
        bytes[0] ^= (byte) 0x80;
      }
      return Bytes.of(bytes);
    }
    long number = Values.toLong(value);
    byte[] bytes = new byte[width];
    put(isFloating() ? orderedDouble(number) : number, bytes, 0);
    return Bytes.of(bytes);
  }

  /** The inverse of {@link #encode}, for the types that a key may have. */
  public Object decode(Bytes encoded) {
    if (!Vector.isBytes(type)) {
      return Values.fromLong(type, number(encoded));
    }
    byte[] bytes = encoded.toArray();
    if (width > 0) {
      bytes[0] ^= (byte) 0x80;
    }
    return Values.fromBytes(type, bytes, 0, bytes.length);
  }

  /** The signed number in an encoded value of up to 8 bytes. */
  public long number(Bytes encoded) {
    byte[] bytes = encoded.toArray();
    long number = (byte) (bytes[0] ^ 0x80);
    for (int i = 1; i < width; i++) {
      number = (number << 8) | (bytes[i] & 0xFF);
    }
    return number;
  }

  /** Below or equal to every encoded value. */
  public Bytes bottom() {
    return Bytes.of(new byte[width]);
  }

  /** The next encoded value; null if there is none. */
  public @Nullable Bytes successor(Bytes encoded) {
    return width == 0
        ? Bytes.of(Arrays.copyOf(encoded.toArray(), encoded.length() + 1))
        : step(encoded, 1);
  }

  /** The encoded value before; null if there is none, as for most text. */
  public @Nullable Bytes predecessor(Bytes encoded) {
    if (width > 0) {
      return step(encoded, -1);
    }
    byte[] bytes = encoded.toArray();
    return bytes.length > 0 && bytes[bytes.length - 1] == 0
        ? Bytes.of(bytes, 0, bytes.length - 1)
        : null;
  }

  private static @Nullable Bytes step(Bytes encoded, int by) {
    byte[] bytes = encoded.toArray();
    for (int i = bytes.length - 1; i >= 0; i--) {
      int sum = (bytes[i] & 0xFF) + by;
      bytes[i] = (byte) sum;
      if (sum >= 0 && sum <= 0xFF) {
        return Bytes.of(bytes);
      }
    }
    return null;
  }

  /** The lowest byte string above all that start with the prefix; null if there is none. */
  public static @Nullable Bytes afterPrefix(Bytes prefix) {
    byte[] bytes = prefix.toArray();
    for (int i = bytes.length - 1; i >= 0; i--) {
      if (++bytes[i] != 0) {
        return Bytes.of(bytes, 0, i + 1);
      }
    }
    return null;
  }

  void put(long number, byte[] into, int at) {
    long flipped = number ^ (1L << (8 * width - 1));
    for (int i = width - 1; i >= 0; i--) {
      into[at + i] = (byte) flipped;
      flipped >>= 8;
    }
  }
}
