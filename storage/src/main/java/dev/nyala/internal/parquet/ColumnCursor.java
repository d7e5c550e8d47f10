package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.ValueSet;

/** One column of a file, a page at a time. Not thread-safe. */
sealed interface ColumnCursor permits StoredCursor, ConstantCursor {
  /** The position after the last of the page that holds this one. Reads nothing. */
  int pageEnd(int position);

  /** The page that holds a position; valid until another is asked for. */
  Page page(int position, Wanted wanted);

  /** How many rows of the page that holds a position have one of these values. Reads no page. */
  Verdict judge(int position, ValueSet values);
}
