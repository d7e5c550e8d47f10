package dev.nyala.error;

import org.jspecify.annotations.Nullable;

/**
 * The file system failed while a commit was being published, and it may or may not have taken
 * effect. It is whole either way. The files that it names must be kept.
 */
public final class CommitInDoubtException extends NyalaException {
  private static final long serialVersionUID = 1L;

  public CommitInDoubtException(String file, String commitId, @Nullable Throwable cause) {
    super(
        ("Cannot tell whether commit %s was published as %s%s. It took effect wholly or not at all:"
                + " check the history before running it again.")
            .formatted(commitId, file, cause == null ? "" : " (" + cause.getMessage() + ")"),
        cause);
  }
}
