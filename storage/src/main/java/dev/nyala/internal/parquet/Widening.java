package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.Words;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;

/** The one widening that changes a vector's layout: of a decimal to more than 18 digits. */
final class Widening {
  private Widening() {}

  static boolean isNeeded(Physical stored, Physical readAs) {
    return stored.isInteger() && readAs == Physical.WIDE_DECIMAL;
  }

  static Vector copyOf(Vector narrow) {
    BytesVector wide = new BytesVector(narrow.size());
    append(narrow, wide);
    return wide;
  }

  static void append(Vector narrow, BytesVector wide) {
    for (int row = 0; row < narrow.size(); row++) {
      if (narrow.isNull(row)) {
        wide.appendNull();
      } else {
        long value = ((LongVector) narrow).get(row);
        int at = wide.addUnfilled(Physical.WIDE_DECIMAL_BYTES);
        Words.putLong(wide.data(), at, value >> 63);
        Words.putLong(wide.data(), at + Long.BYTES, Long.reverseBytes(value));
      }
    }
  }
}
