package dev.nyala.benchmarks;

import java.util.Iterator;
import java.util.List;

/** A table behind a Java API, with a string key and YCSB's ten text fields. */
interface KeyValueStore extends AutoCloseable {
  int FIELDS = 10;

  /** One row. */
  record Entry(String key, List<String> fields) {}

  /** Fills the empty table, and leaves its files in their best order. */
  void load(Iterator<Entry> entries);

  /** Replaces a row, in a commit of its own. */
  void put(Entry entry);

  /** The fields of a row that exists, as of the last commit. */
  List<String> get(String key);

  @Override
  void close();
}
