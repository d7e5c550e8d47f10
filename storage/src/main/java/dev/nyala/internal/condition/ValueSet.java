package dev.nyala.internal.condition;

import dev.nyala.internal.key.KeyPart;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values of one column that pass a test, in Spark's order. Immutable. */
public final class ValueSet implements Serializable {
  private static final long serialVersionUID = 1L;

  private final KeyPart part;
  private final Intervals values;
  private final boolean hasNull;

  /** The same cuts as numbers, for the types of a {@link LongVector}. */
  private final long[] numbers;

  /** The intervals are over values as {@link KeyPart#encode} gives them. */
  ValueSet(KeyPart part, Intervals values, boolean hasNull) {
    this.part = part;
    this.values = values;
    this.hasNull = hasNull;
    boolean isNumber = part.width() > 0 && part.width() <= Long.BYTES;
    this.numbers =
        isNumber ? values.cuts().stream().mapToLong(part::number).toArray() : new long[0];
  }

  /** Every value, and null. */
  static ValueSet all(KeyPart part) {
    return new ValueSet(part, Intervals.NONE, false).complement(true);
  }

  static ValueSet union(List<ValueSet> sets) {
    return new ValueSet(
        sets.get(0).part,
        Intervals.of(sets.stream().flatMap(set -> set.values.spans().stream()).toList()),
        sets.stream().anyMatch(ValueSet::hasNull));
  }

  static ValueSet intersection(List<ValueSet> sets) {
    ValueSet outside = union(sets.stream().map(set -> set.complement(!set.hasNull)).toList());
    return outside.complement(!outside.hasNull);
  }

  /** The other values, with or without null. */
  ValueSet complement(boolean withNull) {
    return new ValueSet(part, values.complement(part.bottom()), withNull);
  }

  Intervals intervals() {
    return values;
  }

  public boolean hasNull() {
    return hasNull;
  }

  /** Whether it holds no value, though perhaps null. */
  public boolean hasNoValue() {
    return values.cuts().isEmpty();
  }

  /** Whether it holds every value, though perhaps not null. */
  public boolean hasEveryValue() {
    return values.cuts().size() == 1 && values.cuts().get(0).equals(part.bottom());
  }

  /** Its encoded values in order, unless there are more than the limit. */
  Optional<List<Bytes>> points(int limit) {
    List<Bytes> points = new ArrayList<>();
    for (Intervals.Span span : values.spans()) {
      Bytes to = span.to();
      boolean isWide =
          part.width() == 0
              ? !Objects.equals(part.successor(span.from()), to)
              : numbers.length > 0
                  && Long.compareUnsigned(
                          (to == null ? Long.MAX_VALUE >> (64 - 8 * part.width()) : part.number(to))
                              - part.number(span.from()),
                          limit)
                      > 0;
      if (isWide) {
        return Optional.empty();
      }
      for (Bytes point = span.from();
          point != null && !point.equals(to);
          point = part.successor(point)) {
        if (points.size() == limit) {
          return Optional.empty();
        }
        points.add(point);
      }
    }
    return Optional.of(points);
  }

  /** Keeps those of the first {@code count} rows whose values pass, in place, and counts them. */
  public int retain(Vector vector, int[] rows, int count) {
    if (vector instanceof LongVector longs
        && !vector.hasNulls()
        && !part.isFloating()
        && (numbers.length == 1 || numbers.length == 2)) {
      return retainBetween(
          longs.values(),
          numbers[0],
          numbers.length == 1 ? Long.MAX_VALUE : numbers[1] - 1,
          rows,
          count);
    }
    boolean every = hasEveryValue();
    boolean compares = !every && !hasNoValue();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      boolean passes =
          vector.isNull(row) ? hasNull : compares ? (rank(vector, row) & 1) == 1 : every;
      rows[kept] = row;
      kept += passes ? 1 : 0;
    }
    return kept;
  }

  private static int retainBetween(long[] values, long min, long max, int[] rows, int count) {
    // One unsigned comparison and no branch, because filters on unsorted data defeat prediction.
    long span = max - min + Long.MIN_VALUE;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += values[row] - min + Long.MIN_VALUE <= span ? 1 : 0;
    }
    return kept;
  }

  /** Whether any value from {@code mins[i]} to {@code maxs[i]}, inclusive, passes. */
  public boolean mayContain(Vector mins, Vector maxs, int i) {
    int low = rank(mins, i);
    return (low & 1) == 1 || low != rank(maxs, i);
  }

  /** Whether every value from {@code mins[i]} to {@code maxs[i]}, inclusive, passes. */
  public boolean containsAll(Vector mins, Vector maxs, int i) {
    int low = rank(mins, i);
    return (low & 1) == 1 && low == rank(maxs, i);
  }

  private int rank(Vector vector, int row) {
    if (vector instanceof LongVector longs) {
      int found =
          Arrays.binarySearch(
              numbers, part.isFloating() ? KeyPart.orderedDouble(longs.get(row)) : longs.get(row));
      return found >= 0 ? found + 1 : -found - 1;
    }
    BytesVector bytes = (BytesVector) vector;
    if (part.width() == 0) {
      return values.rank(bytes.data(), bytes.start(row), bytes.length(row));
    }
    byte[] flipped =
        Arrays.copyOfRange(bytes.data(), bytes.start(row), bytes.start(row) + part.width());
    flipped[0] ^= (byte) 0x80;
    return values.rank(flipped, 0, flipped.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueSet that
        && part.equals(that.part)
        && values.equals(that.values)
        && hasNull == that.hasNull;
  }

  @Override
  public int hashCode() {
    return Objects.hash(part, values, hasNull);
  }
}
