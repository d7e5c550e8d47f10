package dev.nyala.benchmarks;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table behind a Java API, with a string key and YCSB's ten text fields. */
interface KeyValueStore extends AutoCloseable {
  String KEY = "key";
  List<String> FIELDS = IntStream.range(0, 10).mapToObj(field -> "field" + field).toList();

  /** One row. */
  record Entry(String key, List<String> fields) {}

  /** Fills the empty table, and leaves its files in their best order. */
  void load(Supplier<Stream<Entry>> entries);

  /** Replaces a row, in a commit of its own. */
  void put(Entry entry);

  /** The fields of a row that exists, as of the last commit. */
  List<?> get(String key);

  @Override
  void close();
}
