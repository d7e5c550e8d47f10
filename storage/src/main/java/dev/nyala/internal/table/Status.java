package dev.nyala.internal.table;

/**
 * Facts about a table's life that neither its definition nor its rows show.
 *
 * @param generation the version that created or last replaced the table. Column ids and keys of
 *     different generations have nothing to do with each other.
 * @param columnsChangedIn the last version that added, dropped or retyped a column
 * @param retiredAutoId the highest auto-incrementing id of any tablet that was dropped
 */
record Status(long generation, long columnsChangedIn, long retiredAutoId, boolean dropped) {
  static final Status NEW = new Status(0, 0, 0, false);
}
