package dev.nyala.internal.table;

/**
 * How far clean-up has come.
 *
 * @param oldestVersion earlier versions are gone, unless pinned
 * @param floor a write that began at an earlier version may have lost its files, and cannot commit
 * @param cleanedMillis when clean-up last ran
 */
public record Horizon(long oldestVersion, long floor, long cleanedMillis) {
  static final Horizon NEW = new Horizon(0, 0, 0);
}
