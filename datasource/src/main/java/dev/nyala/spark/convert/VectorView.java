package dev.nyala.spark.convert;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One of storage's vectors as Spark reads it. Each layout overrides the getters of its types. */
abstract class VectorView extends ColumnVector {
  private final Vector vector;
  private final boolean hasNulls;

  private VectorView(Vector vector, DataType type) {
    super(type);
    this.vector = vector;
    this.hasNulls = vector.hasNulls();
  }

  static VectorView of(Vector vector, DataType type) {
    if (vector instanceof LongVector longs) {
      return new OfLongs(longs, type);
    } else if (vector instanceof BytesVector bytes) {
      BytesVector dictionary = bytes.dictionary();
      return dictionary != null
              && dictionary.size() < bytes.size() / 8
              && type instanceof StringType
          ? new OfFewTexts(bytes, dictionary, type)
          : new OfBytes(bytes, type);
    } else if (vector instanceof ListVector list) {
      return new OfLists(list, type);
    }
    return new OfStructs((StructVector) vector, (StructType) type);
  }

  final Vector vector() {
    return vector;
  }

  @Override
  public final void close() {}

  @Override
  public final boolean hasNull() {
    return hasNulls;
  }

  @Override
  public final int numNulls() {
    return hasNulls ? (int) IntStream.range(0, vector.size()).filter(vector::isNull).count() : 0;
  }

  @Override
  public final boolean isNullAt(int row) {
    return hasNulls && vector.isNull(row);
  }

  @Override
  public final boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  @Override
  public final byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public final short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public final int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public final float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public final double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  @Override
  public long getLong(int row) {
    throw otherLayout();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw otherLayout();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw otherLayout();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw otherLayout();
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    throw otherLayout();
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    throw otherLayout();
  }

  @Override
  public ColumnVector getChild(int field) {
    throw otherLayout();
  }

  private RuntimeException otherLayout() {
    return new UnsupportedOperationException(
        "A column of type " + type.sql() + " was read as another type");
  }

  private static final class OfLongs extends VectorView {
    private final long[] values;

    OfLongs(LongVector vector, DataType type) {
      super(vector, type);
      this.values = vector.values();
    }

    @Override
    public long getLong(int row) {
      return values[row];
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row) ? null : Decimal.createUnsafe(values[row], precision, scale);
    }
  }

  private static final class OfBytes extends VectorView {
    private final BytesVector bytes;
    // Spark's generated methods are too large to inline calls to the vector.
    private final byte[] data;
    private final int[] offsets;
    private final int @Nullable [] entries;

    OfBytes(BytesVector bytes, DataType type) {
      super(bytes, type);
      this.bytes = bytes;
      this.data = bytes.data();
      this.offsets = Objects.requireNonNullElse(bytes.dictionary(), bytes).offsets();
      this.entries = bytes.dictionary() == null ? null : bytes.codes();
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
      int entry = entries == null ? row : entries[row];
      return isNullAt(row)
          ? null
          : UTF8String.fromBytes(data, offsets[entry], offsets[entry + 1] - offsets[entry]);
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
      return isNullAt(row)
          ? null
          : Arrays.copyOfRange(
              bytes.data(), bytes.start(row), bytes.start(row) + bytes.length(row));
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      if (isNullAt(row)) {
        return null;
      }
      return WideDecimals.isShort(bytes, row)
          ? Decimal.createUnsafe(WideDecimals.low(bytes, row), precision, scale)
          : Decimal.apply(new BigDecimal(WideDecimals.get(bytes, row), scale), precision, scale);
    }
  }

  /** Text whose rows share the objects of their few distinct values. */
  private static final class OfFewTexts extends VectorView {
    private final @Nullable UTF8String[] texts;
    private final int[] entries;

    OfFewTexts(BytesVector bytes, BytesVector dictionary, DataType type) {
      super(bytes, type);
      this.entries = bytes.codes();
      this.texts =
          IntStream.range(0, dictionary.size())
              .mapToObj(new OfBytes(dictionary, type)::getUTF8String)
              .toArray(UTF8String[]::new);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
      return isNullAt(row) ? null : texts[entries[row]];
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
      UTF8String text = getUTF8String(row);
      return text == null ? null : text.getBytes();
    }
  }

  private static final class OfLists extends VectorView {
    private final ListVector lists;
    private final ColumnVector elements;

    OfLists(ListVector lists, DataType type) {
      super(lists, type);
      this.lists = lists;
      this.elements =
          of(
              lists.elements(),
              type instanceof MapType map
                  ? new StructType().add("key", map.keyType()).add("value", map.valueType())
                  : ((ArrayType) type).elementType());
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarArray(elements, lists.start(row), lists.length(row));
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarMap(
              elements.getChild(0), elements.getChild(1), lists.start(row), lists.length(row));
    }
  }

  private static final class OfStructs extends VectorView {
    private final ColumnVector[] fields;

    OfStructs(StructVector structs, StructType type) {
      super(structs, type);
      this.fields = new ColumnVector[structs.fieldCount()];
      Arrays.setAll(fields, i -> of(structs.field(i), type.fields()[i].dataType()));
    }

    @Override
    public ColumnVector getChild(int field) {
      return fields[field];
    }
  }
}
