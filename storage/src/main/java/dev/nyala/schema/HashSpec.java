package dev.nyala.schema;

import java.io.Serializable;
import java.util.List;

/** One level of hash partitioning. Rows land in the same buckets as in Kudu. */
public record HashSpec(List<String> columns, int buckets, int seed) implements Serializable {
  public HashSpec {
    columns = List.copyOf(columns);
  }

  public static HashSpec of(int buckets, String... columns) {
    return new HashSpec(List.of(columns), buckets, 0);
  }
}
