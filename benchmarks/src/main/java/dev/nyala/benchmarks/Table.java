package dev.nyala.benchmarks;

import dev.nyala.examples.tpch.TpchData;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table to create. A small one gets a single bucket.
 *
 * @param partitionColumn the column, if any, each of whose values has a partition
 */
record Table(String name, List<String> key, int buckets, @Nullable String partitionColumn) {
  private static final Set<String> SMALL = Set.of("nation", "region", "supplier");

  Table(String name, List<String> key, int buckets) {
    this(name, key, buckets, null);
  }

  static Table tpch(String name) {
    List<String> key = Objects.requireNonNull(TpchData.KEYS.get(name), name);
    return new Table(name, key, SMALL.contains(name) ? 1 : Engine.BUCKETS);
  }

  Table withSuffix(String suffix) {
    return new Table(name + suffix, key, buckets, partitionColumn);
  }

  /** The column that picks a row's bucket. */
  String bucketColumn() {
    return key.get(0);
  }
}
