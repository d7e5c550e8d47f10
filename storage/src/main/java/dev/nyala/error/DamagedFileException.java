package dev.nyala.error;

import org.jspecify.annotations.Nullable;

/** A file that is missing, truncated or does not match its checksum. */
public final class DamagedFileException extends NyalaException {
  private static final long serialVersionUID = 1L;

  private final String file;

  /** The problem completes the sentence "File x ...", as in "is missing". */
  public DamagedFileException(String file, String problem, @Nullable Throwable cause) {
    super(
        "File %s %s. Put back an intact copy of it, or restore the table from an intact backup."
            .formatted(file, problem),
        cause);
    this.file = file;
  }

  public String file() {
    return file;
  }
}
