package dev.nyala.filter;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/**
 * A condition on rows, with SQL's three-valued logic: a row passes only if it is true. Values
 * compare as in Spark: text by UTF-8 bytes, -0.0 equal to 0.0, and NaN equal to itself and above
 * every other number. A value first takes its column's type, as in a write, so 0.1 equals a FLOAT's
 * 0.1.
 */
public sealed interface Filter extends Serializable {
  Filter ALL = new And(List.of());
  Filter NONE = new Or(List.of());

  /** How a column compares with a value. */
  enum Comparison {
    LESS,
    LESS_OR_EQUAL,
    EQUAL,
    GREATER_OR_EQUAL,
    GREATER
  }

  /** Unknown where the column is null. */
  record Compare(String column, Comparison comparison, Object value) implements Filter {}

  /** Unknown where the column is null. */
  record In(String column, List<Object> values) implements Filter {
    public In {
      values = List.copyOf(values);
    }
  }

  /** For text columns. Unknown where the column is null. */
  record StartsWith(String column, String prefix) implements Filter {}

  /** Never unknown. */
  record IsNull(String column) implements Filter {}

  /** True if every part is, so true with no parts. */
  record And(List<Filter> parts) implements Filter {
    public And {
      parts = List.copyOf(parts);
    }
  }

  /** True if any part is, so false with no parts. */
  record Or(List<Filter> parts) implements Filter {
    public Or {
      parts = List.copyOf(parts);
    }
  }

  /** Unknown where its operand is unknown. */
  record Not(Filter operand) implements Filter {}

  static Filter equal(String column, Object value) {
    return new Compare(column, Comparison.EQUAL, value);
  }

  static Filter less(String column, Object value) {
    return new Compare(column, Comparison.LESS, value);
  }

  static Filter atMost(String column, Object value) {
    return new Compare(column, Comparison.LESS_OR_EQUAL, value);
  }

  static Filter atLeast(String column, Object value) {
    return new Compare(column, Comparison.GREATER_OR_EQUAL, value);
  }

  static Filter greater(String column, Object value) {
    return new Compare(column, Comparison.GREATER, value);
  }

  static Filter in(String column, Collection<?> values) {
    return new In(column, List.copyOf(values));
  }

  static Filter startsWith(String column, String prefix) {
    return new StartsWith(column, prefix);
  }

  static Filter isNull(String column) {
    return new IsNull(column);
  }

  static Filter and(Filter... parts) {
    return new And(List.of(parts));
  }

  static Filter or(Filter... parts) {
    return new Or(List.of(parts));
  }

  static Filter not(Filter operand) {
    return new Not(operand);
  }
}
