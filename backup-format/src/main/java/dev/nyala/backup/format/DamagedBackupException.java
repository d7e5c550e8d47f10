package dev.nyala.backup.format;

import dev.nyala.error.NyalaException;
import org.jspecify.annotations.Nullable;

/** A backup that cannot be restored, because a file of it or of its chain is missing or damaged. */
public final class DamagedBackupException extends NyalaException {
  private static final long serialVersionUID = 1L;

  private final String fault;

  /** The problem completes a sentence that starts with the path, as in "is missing". */
  public DamagedBackupException(String path, String problem) {
    this(path, problem, null);
  }

  public DamagedBackupException(String path, String problem, @Nullable Throwable cause) {
    super(
        ("%s %s. Put back an intact copy, or choose an earlier backup with --timestampMs;"
                + " 'nyala backup verify' shows which are intact.")
            .formatted(path, problem),
        cause);
    this.fault = path + " " + problem;
  }

  /** What is wrong, without the remedy. */
  public String fault() {
    return fault;
  }
}
