package dev.nyala.internal.write;

import dev.nyala.schema.Limits;
import dev.nyala.schema.Schema;

/** Why a row cannot be written. */
enum Refusal {
  NULL_KEY("a null in the primary key", "Filter such rows out, or fill the key in."),
  NULL_VALUE(
      "a null in a NOT NULL column", "Give a value, or set ignoreNull to keep the stored one."),
  MISSING_VALUE(
      "no value for a NOT NULL column that has no default",
      "A new row needs that column: add it to the write."),
  TOO_LONG("a value that is too long", "Shorten the value; a VARCHAR column can be widened."),
  KEY_TOO_LONG(
      "a primary key of more than " + Limits.KEY_BYTES + " bytes",
      "Use a shorter key, such as a hash of the long value."),
  UNCOVERED(
      "a key that no range partition covers",
      "Add a range with ALTER TABLE ... ADD RANGE PARTITION or 'nyala table add-range-partition', or set the property range_every."),
  EXPIRED(
      "a key in a range that is past the table's range_retention",
      "Filter such rows out, or lengthen the retention."),
  DUPLICATE(
      "a key that is already in the table or earlier in this write",
      "Use upsert to replace existing rows, or insert_ignore to keep them."),
  WRITTEN_TWICE(
      "a key that the same statement also writes for another row",
      "Make the source hold each key once."),
  NOT_FOUND(
      "a key that is not in the table",
      "Use update_ignore or delete_ignore to skip such rows, or upsert to add them."),
  IMMUTABLE(
      "a value for an immutable column of an existing row",
      "Leave the column out, or use upsert_ignore or update_ignore."),
  NO_FIELDS("no column to update", "Add a column that is neither in the key nor immutable."),
  ID_GIVEN(
      "its own " + Schema.AUTO_INCREMENTING_ID,
      "Leave the column out to have ids generated, or use upsert to keep them."),
  ID_MISSING(
      "no " + Schema.AUTO_INCREMENTING_ID,
      "Only an insert generates ids: give the id of the row to change.");

  /** Completes "The row has ...". */
  final String problem;

  final String remedy;

  Refusal(String problem, String remedy) {
    this.problem = problem;
    this.remedy = remedy;
  }
}
