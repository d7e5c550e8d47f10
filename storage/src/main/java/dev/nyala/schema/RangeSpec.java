package dev.nyala.schema;

import java.io.Serializable;
import java.util.List;

/**
 * A range partition.
 *
 * @param hash its own hash levels; with none, it has the table's
 */
public record RangeSpec(RangeBound lower, RangeBound upper, List<HashSpec> hash)
    implements Serializable {
  public static final RangeSpec ALL = of(RangeBound.UNBOUNDED, RangeBound.UNBOUNDED);

  public RangeSpec {
    hash = List.copyOf(hash);
  }

  public static RangeSpec of(RangeBound lower, RangeBound upper) {
    return new RangeSpec(lower, upper, List.of());
  }

  /** From one value of the first range column up to, but not including, another. */
  public static RangeSpec between(Object lower, Object upper) {
    return of(RangeBound.inclusive(lower), RangeBound.exclusive(upper));
  }

  /** Exactly these values of the range columns. */
  public static RangeSpec value(Object... values) {
    return of(RangeBound.inclusive(values), RangeBound.inclusive(values));
  }

  public RangeSpec withHash(List<HashSpec> hash) {
    return new RangeSpec(lower, upper, hash);
  }
}
