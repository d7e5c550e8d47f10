package dev.nyala.error;

/** The requested version is older than the history that the table keeps. */
public final class HistoryExpiredException extends NyalaException {
  private static final long serialVersionUID = 1L;

  private final long oldestVersion;

  /** The request completes the sentence "The table no longer has ...", as in "version 3". */
  public HistoryExpiredException(String table, String request, long oldestVersion) {
    super(
        ("Table '%s' no longer has %s: its history starts at version %d. Use that version or a later one,"
                + " or restore a backup. The property history_retention sets how long history lasts.")
            .formatted(table, request, oldestVersion));
    this.oldestVersion = oldestVersion;
  }

  public long oldestVersion() {
    return oldestVersion;
  }
}
