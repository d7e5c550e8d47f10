package dev.nyala.spark.convert;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Appends Spark's values to a vector. Spark's usual rows and batches cost no object per value. */
public final class VectorFiller {
  /** How a value is fetched. One switch keeps the calls on rows inlined; a class each would not. */
  private enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    WIDE_DECIMAL,
    TEXT,
    BINARY,
    ARRAY,
    MAP,
    STRUCT
  }

  private final ColumnType type;
  private final Vector vector;
  private final Kind kind;
  private final VectorFiller[] children;
  private final TextColumns texts = new TextColumns();
  private int[] firstRows = new int[0];
  private int[] elementRows = new int[0];

  /** The type is that of Spark's values, and has the vector's layout. */
  public VectorFiller(ColumnType type, Vector vector) {
    this.type = type;
    this.vector = vector;
    this.kind = kindOf(type);
    this.children = childrenOf(type, vector);
  }

  private static Kind kindOf(ColumnType type) {
    if (type instanceof ColumnType.Scalar scalar) {
      return switch (scalar) {
        case BOOLEAN -> Kind.BOOLEAN;
        case TINYINT -> Kind.BYTE;
        case SMALLINT -> Kind.SHORT;
        case INT, DATE -> Kind.INT;
        case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> Kind.LONG;
        case FLOAT -> Kind.FLOAT;
        case DOUBLE -> Kind.DOUBLE;
        case STRING -> Kind.TEXT;
        case BINARY -> Kind.BINARY;
      };
    } else if (type instanceof ColumnType.Decimal decimal) {
      return decimal.fitsLong() ? Kind.DECIMAL : Kind.WIDE_DECIMAL;
    } else if (type instanceof ColumnType.Varchar) {
      return Kind.TEXT;
    } else if (type instanceof ColumnType.ArrayOf) {
      return Kind.ARRAY;
    }
    return type instanceof ColumnType.MapOf ? Kind.MAP : Kind.STRUCT;
  }

  private static VectorFiller[] childrenOf(ColumnType type, Vector vector) {
    if (type instanceof ColumnType.ArrayOf array) {
      return new VectorFiller[] {
        new VectorFiller(array.element(), ((ListVector) vector).elements())
      };
    } else if (type instanceof ColumnType.MapOf map) {
      return fieldFillers(
          List.of(map.key(), map.value()), (StructVector) ((ListVector) vector).elements());
    } else if (type instanceof ColumnType.StructOf struct) {
      return fieldFillers(
          struct.fields().stream().map(ColumnType.Field::type).toList(), (StructVector) vector);
    }
    return new VectorFiller[0];
  }

  private static VectorFiller[] fieldFillers(List<ColumnType> types, StructVector struct) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new VectorFiller(types.get(i), struct.field(i)))
        .toArray(VectorFiller[]::new);
  }

  /** Appends one field of a row, or one element of an array. */
  public void add(SpecializedGetters row, int field) {
    if (row.isNullAt(field)) {
      vector.appendNull();
      return;
    }
    switch (kind) {
      case BOOLEAN -> addLong(row.getBoolean(field) ? 1 : 0);
      case BYTE -> addLong(row.getByte(field));
      case SHORT -> addLong(row.getShort(field));
      case INT -> addLong(row.getInt(field));
      case LONG -> addLong(row.getLong(field));
      case FLOAT -> addLong(Double.doubleToRawLongBits(row.getFloat(field)));
      case DOUBLE -> addLong(Double.doubleToRawLongBits(row.getDouble(field)));
      case DECIMAL ->
          addLong(
              row instanceof UnsafeRow unsafe
                  ? unsafe.getLong(field)
                  : decimal(row, field).toUnscaledLong());
      case WIDE_DECIMAL ->
          WideDecimals.add(
              (BytesVector) vector, decimal(row, field).toJavaBigDecimal().unscaledValue());
      case TEXT, BINARY -> addBytes(row, field);
      case ARRAY -> addList(row.getArray(field));
      case MAP -> addMap(row.getMap(field));
      case STRUCT -> addStruct(row.getStruct(field, children.length));
    }
  }

  /** Appends the first rows of a column. */
  public void add(ColumnVector column, int count) {
    if (column instanceof VectorView view) {
      vector.appendRange(view.vector(), 0, count);
      return;
    }
    if (firstRows.length < count) {
      firstRows = IntStream.range(0, count).toArray();
    }
    add(column, firstRows, count);
  }

  private void add(ColumnVector column, int[] rows, int count) {
    Kind stored =
        column instanceof WritableColumnVector && type instanceof ColumnType.Decimal decimal
            ? storedAs(decimal)
            : kind;
    int base = vector.size();
    switch (stored) {
      case INT -> {
        long[] values = ((LongVector) vector).extend(count);
        for (int i = 0; i < count; i++) {
          values[base + i] = column.isNullAt(rows[i]) ? 0 : column.getInt(rows[i]);
        }
      }
      case LONG -> {
        long[] values = ((LongVector) vector).extend(count);
        for (int i = 0; i < count; i++) {
          values[base + i] = column.isNullAt(rows[i]) ? 0 : column.getLong(rows[i]);
        }
      }
      case DOUBLE -> {
        long[] values = ((LongVector) vector).extend(count);
        for (int i = 0; i < count; i++) {
          values[base + i] =
              column.isNullAt(rows[i]) ? 0 : Double.doubleToRawLongBits(column.getDouble(rows[i]));
        }
      }
      default -> addOthers(column, rows, count);
    }
    for (int i = 0; column.hasNull() && i < count; i++) {
      if (column.isNullAt(rows[i])) {
        vector.setNull(base + i);
      }
    }
  }

  private void addOthers(ColumnVector column, int[] rows, int count) {
    if (kind == Kind.TEXT && column instanceof OnHeapColumnVector text) {
      texts.append(text, rows, count, (BytesVector) vector);
    } else if (vector instanceof ListVector list && column instanceof WritableColumnVector lists) {
      addLists(lists, rows, count, list);
    } else if (vector instanceof StructVector struct
        && column instanceof WritableColumnVector
        && Arrays.stream(rows, 0, count).noneMatch(column::isNullAt)) {
      // What lies under a null struct is undefined, so those go row by row.
      addFields(column, rows, count, struct);
    } else {
      SpecializedGetters all = new ColumnarArray(column, 0, Integer.MAX_VALUE);
      for (int i = 0; i < count; i++) {
        add(all, rows[i]);
      }
    }
  }

  /** Spark leaves gaps between the elements of different rows. */
  private void addLists(WritableColumnVector column, int[] rows, int count, ListVector into) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      int length = column.isNullAt(rows[i]) ? 0 : column.getArrayLength(rows[i]);
      if (total + length > elementRows.length) {
        elementRows = Arrays.copyOf(elementRows, Math.max(total + length, 2 * total));
      }
      for (int element = 0; element < length; element++) {
        elementRows[total++] = column.getArrayOffset(rows[i]) + element;
      }
      into.addRow(length);
    }
    if (kind == Kind.MAP) {
      addFields(column, elementRows, total, (StructVector) into.elements());
    } else {
      children[0].add(column.arrayData(), elementRows, total);
    }
  }

  private void addFields(ColumnVector column, int[] rows, int count, StructVector into) {
    for (int i = 0; i < children.length; i++) {
      children[i].add(column.getChild(i), rows, count);
    }
    into.addRows(count);
  }

  /** Spark's own vectors hold a short decimal as its unscaled number. */
  private static Kind storedAs(ColumnType.Decimal decimal) {
    if (decimal.precision() <= Decimal.MAX_INT_DIGITS()) {
      return Kind.INT;
    }
    return decimal.fitsLong() ? Kind.LONG : Kind.WIDE_DECIMAL;
  }

  private void addLong(long value) {
    ((LongVector) vector).add(value);
  }

  /** A value in a generic row may have another scale than its type. */
  private Decimal decimal(SpecializedGetters row, int field) {
    ColumnType.Decimal declared = (ColumnType.Decimal) type;
    Decimal value = row.getDecimal(field, declared.precision(), declared.scale());
    return value.scale() == declared.scale()
        ? value
        : Decimal.apply(value.toJavaBigDecimal(), declared.precision(), declared.scale());
  }

  private void addBytes(SpecializedGetters row, int field) {
    if (row instanceof UnsafeRow unsafe) {
      long offsetAndLength = unsafe.getLong(field);
      addMemory(
          unsafe.getBaseObject(),
          unsafe.getBaseOffset() + (offsetAndLength >> 32),
          (int) offsetAndLength);
    } else if (kind == Kind.TEXT) {
      addText(row.getUTF8String(field));
    } else {
      ((BytesVector) vector).add(row.getBinary(field));
    }
  }

  private void addText(UTF8String text) {
    addMemory(text.getBaseObject(), text.getBaseOffset(), text.numBytes());
  }

  private void addMemory(Object base, long offset, int length) {
    BytesVector bytes = (BytesVector) vector;
    if (base instanceof byte[] array) {
      bytes.add(array, (int) (offset - Platform.BYTE_ARRAY_OFFSET), length);
    } else {
      long start = bytes.addUnfilled(length);
      Platform.copyMemory(base, offset, bytes.data(), Platform.BYTE_ARRAY_OFFSET + start, length);
    }
  }

  private void addElements(ArrayData elements) {
    for (int i = 0; i < elements.numElements(); i++) {
      add(elements, i);
    }
  }

  private void addList(ArrayData elements) {
    children[0].addElements(elements);
    ((ListVector) vector).addRow(elements.numElements());
  }

  private void addMap(MapData map) {
    ListVector list = (ListVector) vector;
    children[0].addElements(map.keyArray());
    children[1].addElements(map.valueArray());
    ((StructVector) list.elements()).addRows(map.numElements());
    list.addRow(map.numElements());
  }

  private void addStruct(InternalRow struct) {
    for (int i = 0; i < children.length; i++) {
      children[i].add(struct, i);
    }
    ((StructVector) vector).addRows(1);
  }
}
