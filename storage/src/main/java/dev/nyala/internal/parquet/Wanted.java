package dev.nyala.internal.parquet;

/** The rows that a reader expects to need, which tell how far reading ahead pays. */
interface Wanted {
  Wanted NOTHING = (from, to) -> false;

  /** Whether a row from one position up to another is likely to be read. */
  boolean anyOf(int from, int to);
}
