package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded columns and values that reach every encoding. Values are as {@link Cells} has them. */
final class RandomRows {
  static final Column KEY = Column.of("k", Scalar.BIGINT).withId(0).withNullable(false);

  private static final double[] SPECIAL = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private final Random random;

  RandomRows(long seed) {
    this.random = new Random(seed);
  }

  /** {@link #KEY}, then one column of every flat type, then some nested ones. */
  List<Column> columns(int nested) {
    List<ColumnType> types = new ArrayList<>(flatTypes());
    for (int i = 0; i < nested; i++) {
      types.add(nestedType(3));
    }
    List<Column> columns = new ArrayList<>(List.of(KEY));
    for (ColumnType type : types) {
      columns.add(
          Column.of("c" + columns.size(), type)
              .withId(columns.size())
              .withNullable(random.nextInt(4) > 0));
    }
    return columns;
  }

  private static List<ColumnType> flatTypes() {
    List<ColumnType> types = new ArrayList<>(List.of(Scalar.values()));
    types.addAll(
        List.of(
            new ColumnType.Decimal(9, 2),
            new ColumnType.Decimal(18, 2),
            new ColumnType.Decimal(38, 2),
            new ColumnType.Varchar(500)));
    return types;
  }

  private ColumnType nestedType(int depth) {
    return switch (random.nextInt(3)) {
      case 0 -> new ColumnType.ArrayOf(anyType(depth - 1));
      case 1 -> new ColumnType.MapOf(anyType(depth - 2), anyType(depth - 1));
      default ->
          new ColumnType.StructOf(
              List.of(
                  new ColumnType.Field("a", anyType(depth - 1)),
                  new ColumnType.Field("b", anyType(depth - 1))));
    };
  }

  private ColumnType anyType(int depth) {
    return depth > 0 && random.nextBoolean()
        ? nestedType(depth)
        : flatTypes().get(random.nextInt(flatTypes().size()));
  }

  /** Row i has the key 3i. Each other column changes its manner now and then. */
  Batch rows(List<Column> columns, int count) {
    Batch batch = Batch.of(columns, count);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      for (int row = 0; row < count; ) {
        int manner = random.nextInt(5);
        double nullShare =
            column.nullable() ? new double[] {0, 0, 0.1, 0.99, 1}[random.nextInt(5)] : 0;
        for (int end = Math.min(count, row + 1 + random.nextInt(12_000)); row < end; row++) {
          if (column.equals(KEY)) {
            ((LongVector) batch.vector(i)).add(3L * row);
          } else {
            append(batch.vector(i), column.type(), nullShare, manner, row);
          }
        }
      }
    }
    batch.setSize(count);
    return batch;
  }

  private void append(Vector into, ColumnType type, double nullShare, int manner, int row) {
    if (random.nextDouble() < nullShare) {
      into.appendNull();
    } else if (type instanceof ColumnType.StructOf struct) {
      for (int i = 0; i < struct.fields().size(); i++) {
        append(((StructVector) into).field(i), struct.fields().get(i).type(), 0.2, manner, row);
      }
      ((StructVector) into).addRows(1);
    } else if (into instanceof ListVector list) {
      int length = random.nextInt(4);
      for (int i = 0; i < length; i++) {
        appendElement(list.elements(), type, manner, row);
      }
      list.addRow(length);
    } else {
      appendFlat(into, type, number(manner, row));
    }
  }

  private void appendElement(Vector elements, ColumnType type, int manner, int row) {
    if (type instanceof ColumnType.MapOf map) {
      StructVector entries = (StructVector) elements;
      append(entries.field(0), map.key(), 0, manner, row);
      append(entries.field(1), map.value(), 0.2, manner, row);
      entries.addRows(1);
    } else {
      append(elements, ((ColumnType.ArrayOf) type).element(), 0.2, manner, row);
    }
  }

  private long number(int manner, int row) {
    return switch (manner) {
      case 0 -> row / 50;
      case 1 -> (random.nextInt(7) - 3) * 1_000_003L;
      case 2 -> random.nextLong();
      case 3 -> random.nextLong() >> (row / 300 % 64);
      default -> random.nextBoolean() ? Long.MIN_VALUE + random.nextInt(5) : Long.MAX_VALUE;
    };
  }

  private static void appendFlat(Vector into, ColumnType type, long number) {
    if (into instanceof LongVector longs) {
      longs.add(narrow(type, number));
    } else if (type instanceof ColumnType.Decimal) {
      ((BytesVector) into)
          .add(ByteBuffer.allocate(16).putLong(number >> 8).putLong(number).array());
    } else if (type == Scalar.BINARY) {
      ((BytesVector) into)
          .add(Arrays.copyOf(BigInteger.valueOf(number).toByteArray(), Math.floorMod(number, 11)));
    } else {
      ((BytesVector) into)
          .add(("é😀".repeat(Math.floorMod(number, 16)) + number).getBytes(StandardCharsets.UTF_8));
    }
  }

  private static long narrow(ColumnType type, long number) {
    if (type instanceof ColumnType.Decimal decimal) {
      return number % (long) Math.pow(10, decimal.precision());
    }
    double real =
        number < Long.MIN_VALUE + 5 ? SPECIAL[(int) (number - Long.MIN_VALUE)] : number / 8.0;
    return switch ((Scalar) type) {
      case BOOLEAN -> number & 1;
      case TINYINT -> (byte) number;
      case SMALLINT -> (short) number;
      case INT, DATE -> (int) (number ^ (number >>> 63 << 31));
      case FLOAT -> Double.doubleToRawLongBits((float) real);
      case DOUBLE -> Double.doubleToRawLongBits(real);
      default -> number;
    };
  }
}
