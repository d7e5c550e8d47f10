package dev.nyala.internal.definition;

import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.List;

/**
 * The rows whose encoded range columns lie from {@code lower} up to, but not including, {@code
 * upper}. An empty bound is no bound.
 */
public record Range(Bytes lower, Bytes upper, List<HashLevel> hash) implements Serializable {
  public Range {
    hash = List.copyOf(hash);
  }

  /** Tablets are numbered by their buckets, the first level counting most. */
  public int tabletCount() {
    return hash.stream().mapToInt(HashLevel::buckets).reduce(1, Math::multiplyExact);
  }

  /** A tablet's bucket in each level. */
  public List<Integer> buckets(int tablet) {
    Integer[] buckets = new Integer[hash.size()];
    for (int level = buckets.length - 1; level >= 0; level--) {
      buckets[level] = tablet % hash.get(level).buckets();
      tablet /= hash.get(level).buckets();
    }
    return List.of(buckets);
  }

  public boolean contains(byte[] key, int start, int length) {
    return lower.compareTo(key, start, length) <= 0
        && (upper.isEmpty() || upper.compareTo(key, start, length) > 0);
  }

  public boolean endsAfter(Bytes key) {
    return upper.isEmpty() || upper.compareTo(key) > 0;
  }

  public boolean overlaps(Range other) {
    return endsAfter(other.lower) && other.endsAfter(lower);
  }

  public boolean encloses(Range other) {
    return lower.compareTo(other.lower) <= 0
        && (upper.isEmpty() || (!other.upper.isEmpty() && other.upper.compareTo(upper) <= 0));
  }

  public boolean hasBoundsOf(Range other) {
    return lower.equals(other.lower) && upper.equals(other.upper);
  }
}
