package dev.nyala.schema;

import java.io.Serializable;
import java.util.List;

/**
 * One end of a range.
 *
 * @param values for the range columns, in order; those left out at the end take their lowest value.
 *     Text is parsed as the column's type.
 */
public record RangeBound(List<Object> values, boolean inclusive) implements Serializable {
  public static final RangeBound UNBOUNDED = new RangeBound(List.of(), false);

  public RangeBound {
    values = List.copyOf(values);
    inclusive &= !values.isEmpty();
  }

  public static RangeBound inclusive(Object... values) {
    return new RangeBound(List.of(values), true);
  }

  public static RangeBound exclusive(Object... values) {
    return new RangeBound(List.of(values), false);
  }

  public boolean isUnbounded() {
    return values.isEmpty();
  }
}
