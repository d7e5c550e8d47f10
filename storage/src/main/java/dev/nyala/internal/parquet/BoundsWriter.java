package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Collects the least and greatest value of each page of a chunk. Parquet cannot bound NaN, which
 * Spark puts above every number, so a chunk that holds one has no bounds. Not thread-safe.
 */
final class BoundsWriter {
  private static final int MAX_BYTES = 64;

  /** Keys often share long prefixes, and bounds cut within the prefix would prune nothing. */
  private static final int MAX_KEY_BYTES = 512;

  /** Cuts valid UTF-8 between characters, and anything else between bytes. */
  private static final BinaryTruncator TRUNCATOR =
      BinaryTruncator.getTruncator(
          Types.required(PrimitiveTypeName.BINARY)
              .as(LogicalTypeAnnotation.stringType())
              .named("bound"));

  private final Physical physical;
  private final int maxBytes;

  /** The minimum, then the maximum, of each page that has values. */
  private final Vector bounds;

  private final List<Boolean> nullPages = new ArrayList<>();
  private final List<Long> nullCounts = new ArrayList<>();
  private long nulls;
  private boolean hasNaN;
  private boolean truncated;

  BoundsWriter(Physical physical, boolean isKey) {
    this.physical = physical;
    this.maxBytes = isKey ? MAX_KEY_BYTES : MAX_BYTES;
    this.bounds = physical.newVector(2);
  }

  /** Adds a page that holds some nulls, and each of these values at least once. */
  void addPage(Vector values, int from, int to, int nullCount) {
    nullPages.add(from == to);
    nullCounts.add((long) nullCount);
    nulls += nullCount;
    if (from < to) {
      appendBounds(values, from, to, bounds);
    }
  }

  Statistics statistics(ByteSink scratch) {
    Statistics statistics = new Statistics().setNull_count(nulls);
    if (bounds.size() == 0 || hasNaN) {
      return statistics;
    }
    Vector overall = bounds;
    if (bounds.size() > 2) {
      overall = physical.newVector(2);
      appendBounds(bounds, 0, bounds.size(), overall);
    }
    statistics.min_value = plain(overall, 0, scratch);
    statistics.max_value = plain(overall, 1, scratch);
    return truncated
        ? statistics.setIs_min_value_exact(false).setIs_max_value_exact(false)
        : statistics;
  }

  @Nullable ColumnIndex columnIndex(ByteSink scratch) {
    if (hasNaN || nullPages.size() == 1) {
      return null;
    }
    List<ByteBuffer> mins = new ArrayList<>();
    List<ByteBuffer> maxs = new ArrayList<>();
    int next = 0;
    for (boolean onlyNulls : nullPages) {
      mins.add(onlyNulls ? ByteBuffer.allocate(0) : plain(bounds, next++, scratch));
      maxs.add(onlyNulls ? ByteBuffer.allocate(0) : plain(bounds, next++, scratch));
    }
    return new ColumnIndex(nullPages, mins, maxs, BoundaryOrder.UNORDERED)
        .setNull_counts(nullCounts);
  }

  private ByteBuffer plain(Vector values, int row, ByteSink scratch) {
    if (values instanceof BytesVector bytes) {
      return ByteBuffer.wrap(bytes.data(), bytes.start(row), bytes.length(row));
    }
    scratch.truncate(0);
    physical.writePlain(values, row, row + 1, scratch);
    return ByteBuffer.wrap(scratch.toArray());
  }

  private void appendBounds(Vector values, int from, int to, Vector into) {
    if (values instanceof BytesVector bytes) {
      appendBytesBounds(bytes, from, to, (BytesVector) into);
    } else if (physical.isFloating()) {
      appendFloatingBounds(((LongVector) values).values(), from, to, (LongVector) into);
    } else {
      appendIntegerBounds(((LongVector) values).values(), from, to, (LongVector) into);
    }
  }

  private static void appendIntegerBounds(long[] values, int from, int to, LongVector into) {
    long min = values[from];
    long max = min;
    for (int row = from + 1; row < to; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    into.add(min);
    into.add(max);
  }

  private void appendFloatingBounds(long[] values, int from, int to, LongVector into) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int row = from; row < to; row++) {
      double value = Double.longBitsToDouble(values[row]);
      hasNaN |= Double.isNaN(value);
      min = value < min ? value : min;
      max = value > max ? value : max;
    }
    // The two zeros are equal, so a bound of zero must take in both.
    into.add(Double.doubleToRawLongBits(min == 0 ? -0.0 : min));
    into.add(Double.doubleToRawLongBits(max == 0 ? 0.0 : max));
  }

  private void appendBytesBounds(BytesVector values, int from, int to, BytesVector into) {
    int min = from;
    int max = from;
    int minLead = lead(values, from);
    int maxLead = minLead;
    for (int row = from + 1; row < to; row++) {
      int lead = lead(values, row);
      if (lead > maxLead || (lead == maxLead && values.compare(row, values, max) > 0)) {
        max = row;
        maxLead = lead;
      } else if (lead < minLead || (lead == minLead && values.compare(row, values, min) < 0)) {
        min = row;
        minLead = lead;
      }
    }
    appendShortened(values, min, false, into);
    appendShortened(values, max, true, into);
  }

  /** The first byte, which decides most comparisons, and which has a decimal's sign. */
  private int lead(BytesVector values, int row) {
    if (values.length(row) == 0) {
      return -1;
    }
    byte first = values.data()[values.start(row)];
    return physical == Physical.WIDE_DECIMAL ? first : first & 0xFF;
  }

  private void appendShortened(BytesVector values, int row, boolean isMax, BytesVector into) {
    if (values.length(row) <= maxBytes) {
      into.append(values, row);
      return;
    }
    truncated = true;
    Binary value = Binary.fromReusedByteArray(values.data(), values.start(row), values.length(row));
    into.add(
        (isMax ? TRUNCATOR.truncateMax(value, maxBytes) : TRUNCATOR.truncateMin(value, maxBytes))
            .getBytes());
  }
}
