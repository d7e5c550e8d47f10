package dev.nyala.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Kinds of table that differ from TPC-H's. Each has the key {@code k} and a number {@code v}. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum Shape {
  /** Random UUIDs as keys. */
  UUID(
      2_000_000,
      "regexp_replace(md5(string(id)), '(.{8})(.{4})(.{4})(.{4})', '$1-$2-$3-$4-')",
      mixed(4)),
  /** Keys that share their first 70 bytes, in random order. */
  PREFIX(
      2_000_000,
      "concat('https://sensors.example.org/region/europe-west/building/17/readings/by/', hex(xxhash64(id)))",
      mixed(4)),
  /** 300 columns. */
  WIDE(100_000, "id", mixed(298)),
  /** 4 KB of words in each row. */
  TEXT(
      50_000,
      "id",
      List.of(
          "array_join(transform(sequence(1, 700), i -> conv(hash(pmod(xxhash64(id, i), 5000)) & 16777215, 10, 36)), ' ')")),
  /** An array, a map and a struct. */
  NESTED(
      1_000_000,
      "id",
      List.of(
          "transform(sequence(0, int(id % 8)), i -> int(pmod(xxhash64(id, i), 1000)))",
          "map('low', double(id % 97), concat('tag', id % 11), double(id % 1013))",
          "named_struct('city', concat('city ', pmod(hash(id), 500)), 'zip', pmod(hash(id), 99999))")),
  /** 40 columns that are null in 19 rows of 20. */
  SPARSE(
      1_000_000,
      "id",
      columns(40, n -> "if(pmod(hash(id, %d), 20) = 0, %s, NULL)".formatted(n, value(n)))),
  /** All rows in one tablet or bucket. */
  HOT(3_000_000, "id", mixed(4));

  private final long rows;
  private final String key;
  private final List<String> values;

  Shape(long rows, String key, List<String> values) {
    this.rows = rows;
    this.key = key;
    this.values = values;
  }

  Table table() {
    return new Table("shape_" + this, List.of("k"), this == HOT ? 1 : Engine.BUCKETS);
  }

  long rows(double scale) {
    return Math.round(rows * scale);
  }

  /** The columns, as expressions of a row's number {@code id}. */
  String[] select(int v) {
    return Stream.concat(
            Stream.of(key + " AS k", "id %% 1000 + %d AS v".formatted(v)),
            columns(values.size(), n -> values.get(n) + " AS c" + n).stream())
        .toArray(String[]::new);
  }

  private static List<String> mixed(int count) {
    return columns(count, Shape::value);
  }

  private static List<String> columns(int count, IntFunction<String> column) {
    return IntStream.range(0, count).mapToObj(column).toList();
  }

  private static String value(int n) {
    String random = "xxhash64(id, %d)".formatted(n);
    return switch (n % 4) {
      case 0 -> "int(pmod(%s, 100000))".formatted(random);
      case 1 -> "pmod(%s, 1000000) / 100".formatted(random);
      case 2 -> "concat('label ', pmod(%s, 200))".formatted(random);
      default -> "date_add(DATE '2020-01-01', int(pmod(%s, 2000)))".formatted(random);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
