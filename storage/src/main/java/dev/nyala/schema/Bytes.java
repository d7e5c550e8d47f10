package dev.nyala.schema;

import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered as unsigned bytes. */
public final class Bytes implements Comparable<Bytes>, Serializable {
  private static final long serialVersionUID = 1L;

  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private final byte[] bytes;

  private Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Bytes of(byte[] bytes) {
    return new Bytes(bytes.clone());
  }

  public static Bytes of(byte[] bytes, int start, int length) {
    return new Bytes(Arrays.copyOfRange(bytes, start, start + length));
  }

  public static Bytes utf8(String text) {
    return new Bytes(text.getBytes(StandardCharsets.UTF_8));
  }

  public int length() {
    return bytes.length;
  }

  public boolean isEmpty() {
    return bytes.length == 0;
  }

  public byte[] toArray() {
    return bytes.clone();
  }

  /** Compares with a slice of an array, without copying it. */
  public int compareTo(byte[] other, int start, int length) {
    return Arrays.compareUnsigned(bytes, 0, bytes.length, other, start, start + length);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** Spark SQL's binary literal. */
  @Override
  public String toString() {
    return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
  }
}
