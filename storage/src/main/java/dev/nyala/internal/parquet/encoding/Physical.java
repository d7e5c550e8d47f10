package dev.nyala.internal.parquet.encoding;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.Type;

/** The physical types of Parquet that row sets use, with their PLAIN encoding and their order. */
public enum Physical {
  BOOLEAN(Type.BOOLEAN),
  INT32(Type.INT32),
  INT64(Type.INT64),
  FLOAT(Type.FLOAT),
  DOUBLE(Type.DOUBLE),
  BYTES(Type.BYTE_ARRAY),
  WIDE_DECIMAL(Type.FIXED_LEN_BYTE_ARRAY);

  public static final int WIDE_DECIMAL_BYTES = 16;

  private final Type type;

  Physical(Type type) {
    this.type = type;
  }

  public static Physical of(Type type) {
    for (Physical physical : values()) {
      if (physical.type == type) {
        return physical;
      }
    }
    throw new IllegalArgumentException("Row sets hold no " + type);
  }

  public Type type() {
    return type;
  }

  public boolean isInteger() {
    return this == INT32 || this == INT64;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  public Vector newVector(int capacity) {
    return this == BYTES || this == WIDE_DECIMAL
        ? new BytesVector(capacity)
        : new LongVector(capacity);
  }

  /** Whether a column of this type can be read as one of the other. */
  public boolean widensTo(Physical wider) {
    return this == wider
        || (this == INT32 && wider == INT64)
        || (this == FLOAT && wider == DOUBLE)
        || (isInteger() && wider == WIDE_DECIMAL);
  }

  /** Appends values, none of them null, in the PLAIN encoding. */
  public void writePlain(Vector vector, int from, int to, ByteSink out) {
    if (vector instanceof BytesVector bytes) {
      for (int row = from; row < to; row++) {
        if (this == BYTES) {
          out.writeInt(bytes.length(row));
        }
        out.write(bytes.data(), bytes.start(row), bytes.length(row));
      }
      return;
    }
    long[] values = ((LongVector) vector).values();
    switch (this) {
      case BOOLEAN -> {
        for (int row = from; row < to; row += 8) {
          long bits = 0;
          for (int bit = 0; bit < 8 && row + bit < to; bit++) {
            bits |= values[row + bit] << bit;
          }
          out.write((int) bits);
        }
      }
      case INT32, FLOAT -> {
        for (int row = from; row < to; row++) {
          long value = values[row];
          out.writeInt(
              this == INT32
                  ? (int) value
                  : Float.floatToRawIntBits((float) Double.longBitsToDouble(value)));
        }
      }
      default -> {
        int at = out.extend(Long.BYTES * (to - from));
        ByteBuffer.wrap(out.data(), at, out.size() - at)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer()
            .put(values, from, to - from);
      }
    }
  }

  /** Appends PLAIN values to a vector. */
  public void readPlain(ByteSource in, int count, Vector into) {
    if (into instanceof BytesVector bytes) {
      for (int i = 0; i < count; i++) {
        int length = this == BYTES ? in.readInt() : WIDE_DECIMAL_BYTES;
        bytes.add(in.data, in.take(length), length);
      }
      return;
    }
    int base = into.size();
    long[] values = ((LongVector) into).extend(count);
    switch (this) {
      case BOOLEAN -> {
        int start = in.take((count + 7) / 8);
        for (int i = 0; i < count; i++) {
          values[base + i] = (in.data[start + (i >>> 3)] >>> (i & 7)) & 1L;
        }
      }
      case INT32, FLOAT -> {
        for (int i = 0; i < count; i++) {
          int value = in.readInt();
          values[base + i] =
              this == INT32 ? value : Double.doubleToRawLongBits(Float.intBitsToFloat(value));
        }
      }
      default -> {
        int length = Long.BYTES * count;
        ByteBuffer.wrap(in.data, in.take(length), length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .asLongBuffer()
            .get(values, base, count);
      }
    }
  }
}
