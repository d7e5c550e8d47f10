package dev.nyala.benchmarks;

import java.util.List;

/** A table behind a Java API, with a string key and YCSB's ten text fields. */
interface KeyValueStore extends AutoCloseable {
  int FIELDS = 10;

  /** One row. */
  record Entry(String key, List<String> fields) {}

  /** Inserts or replaces the rows, in one commit. */
  void put(List<Entry> entries);

  /** Called once the table is loaded, to let the store put its files in their best order. */
  void finishLoading();

  /** The fields of a row that exists, as of the last commit. */
  List<String> get(String key);

  @Override
  void close();
}
