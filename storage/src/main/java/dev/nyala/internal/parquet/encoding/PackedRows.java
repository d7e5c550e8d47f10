package dev.nyala.internal.parquet.encoding;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;

/**
 * Rows that lie end to end, each behind its encoded key, so that one small read finds a whole row.
 * Only the process that packed them reads them, so this is no stored format.
 */
public final class PackedRows {
  /** A value starts with this, or else with its length plus one. */
  private static final int NULL = 0;

  private PackedRows() {}

  /** Appends one row of a batch, and its key, which has the same index. */
  public static void pack(BytesVector keys, Batch rows, int row, ByteSink out) {
    out.writeVarint(keys.length(row));
    out.write(keys.data(), keys.start(row), keys.length(row));
    int lengthAt = out.extend(Integer.BYTES);
    for (int column = 0; column < rows.width(); column++) {
      packValue(rows.vector(column), row, out);
    }
    Words.putInt(out.data(), lengthAt, out.size() - lengthAt - Integer.BYTES);
  }

  /** Appends to a batch the row with that key, and returns its index among the rows, or -1. */
  public static int unpack(byte[] packed, int length, Bytes key, Batch into) {
    ByteSource in = new ByteSource(packed, 0);
    for (int row = 0; in.take(0) < length; row++) {
      int keyLength = (int) in.readVarint();
      boolean isWanted = key.compareTo(packed, in.take(keyLength), keyLength) == 0;
      int valuesLength = in.readInt();
      if (isWanted) {
        for (int column = 0; column < into.width(); column++) {
          unpackValue(in, into.vector(column));
        }
        into.setSize(into.size() + 1);
        return row;
      }
      in.take(valuesLength);
    }
    return -1;
  }

  private static void packValue(Vector vector, int row, ByteSink out) {
    if (vector.isNull(row)) {
      out.write(NULL);
    } else if (vector instanceof LongVector longs) {
      out.write(1);
      out.writeZigZag(longs.get(row));
    } else if (vector instanceof BytesVector bytes) {
      out.writeVarint(bytes.length(row) + 1L);
      out.write(bytes.data(), bytes.start(row), bytes.length(row));
    } else if (vector instanceof ListVector list) {
      out.writeVarint(list.length(row) + 1L);
      for (int i = 0; i < list.length(row); i++) {
        packValue(list.elements(), list.start(row) + i, out);
      }
    } else {
      StructVector struct = (StructVector) vector;
      out.write(1);
      for (int i = 0; i < struct.fieldCount(); i++) {
        packValue(struct.field(i), row, out);
      }
    }
  }

  private static void unpackValue(ByteSource in, Vector into) {
    long start = in.readVarint();
    int length = (int) (start - 1);
    if (start == NULL) {
      into.appendNull();
    } else if (into instanceof LongVector longs) {
      longs.add(in.readZigZag());
    } else if (into instanceof BytesVector bytes) {
      bytes.add(in.data, in.take(length), length);
    } else if (into instanceof ListVector list) {
      for (int i = 0; i < length; i++) {
        unpackValue(in, list.elements());
      }
      list.addRow(length);
    } else {
      StructVector struct = (StructVector) into;
      for (int i = 0; i < struct.fieldCount(); i++) {
        unpackValue(in, struct.field(i));
      }
      struct.addRows(1);
    }
  }
}
