package dev.nyala.internal.definition;

import java.io.Serializable;

/** Names a tablet within its table. A range that is dropped and added again has a new id. */
public record TabletId(long rangeId, int bucket) implements Comparable<TabletId>, Serializable {
  @Override
  public int compareTo(TabletId other) {
    return rangeId != other.rangeId
        ? Long.compare(rangeId, other.rangeId)
        : Integer.compare(bucket, other.bucket);
  }

  @Override
  public String toString() {
    return rangeId + "-" + bucket;
  }
}
