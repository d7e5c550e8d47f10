package dev.nyala.backup.format;

/** What the metadata file of any backup says, whether Nyala or Kudu wrote it. */
public interface Metadata {
  /** The table's name when the backup was taken, as Kudu spells it. */
  String tableName();

  /** The {@code toMs} of the parent, or 0 for a full backup. */
  long fromMs();

  /** The backup's time, which is also the name of its directory. */
  long toMs();

  default boolean isFull() {
    return fromMs() == 0;
  }
}
