package dev.nyala.internal.log;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.NotWrittenException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Publishes one commit file, and finds out what became of it. */
record Publisher<S>(LogDirectory directory, LogReader<S> reader) {
  private static final int RETRIES = 2;

  /**
   * Returns whether the commit is now the base's successor, or else a rival's is.
   *
   * @throws CommitInDoubtException if it may be; after any other exception it is not
   */
  boolean publish(Head<S> base, CommitInfo commit, byte[] file) {
    // The change may have taken so long to rebase that the log was truncated past its base.
    if (!reader.isStillInLog(base)) {
      return false;
    }
    try {
      directory.sealSegmentBefore(commit.version());
      return createAndConfirm(base, commit, file);
    } catch (CommitInDoubtException e) {
      throw e;
    } catch (NyalaException notPublished) {
      // Truncation may delete the very directory that a stale writer is writing to.
      if (reader.isStillInLog(base)) {
        throw notPublished;
      }
      return false;
    }
  }

  private boolean createAndConfirm(Head<S> base, CommitInfo commit, byte[] file) {
    try {
      // The commit point: at most one writer can create a version.
      return create(commit, file) && (reader.isStillInLog(base) || lookUp(base, commit));
    } catch (NotWrittenException | CommitInDoubtException e) {
      throw e;
    } catch (RuntimeException e) {
      return settle(base, commit, file, e);
    }
  }

  private boolean create(CommitInfo commit, byte[] file) {
    return directory
        .store()
        .createIfAbsent(LogDirectory.path(commit.version(), LogDirectory.COMMIT), file);
  }

  /**
   * Looking for the file is not enough: a lost request may yet arrive, and a file that is there may
   * not be durable. Once a repeat has been answered, the name is taken for good.
   */
  private boolean settle(Head<S> base, CommitInfo commit, byte[] file, RuntimeException failure) {
    boolean interrupted = Thread.interrupted();
    try {
      for (int retry = 0; retry < RETRIES; retry++) {
        try {
          create(commit, file);
          return lookUp(base, commit);
        } catch (RuntimeException e) {
          LoggerFactory.getLogger(Publisher.class)
              .warn("Commit {} is still in doubt: {}", commit.id(), e.getMessage());
        }
      }
      throw inDoubt(commit, failure);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Compares ids with the log as readers see it. A file below the floor proves nothing. */
  private boolean lookUp(Head<S> base, CommitInfo commit) {
    long version = commit.version();
    return reader
        .newest(base)
        .idOf(version)
        .or(
            () ->
                reader.aboveFloor(
                    outline ->
                        version < outline.floor()
                            ? Optional.empty()
                            : Optional.of(reader.commit(version).info().id())))
        .orElseThrow(() -> inDoubt(commit, null))
        .equals(commit.id());
  }

  private CommitInDoubtException inDoubt(CommitInfo commit, @Nullable Throwable cause) {
    return new CommitInDoubtException(
        directory.describe(commit.version(), LogDirectory.COMMIT), commit.id(), cause);
  }
}
