package dev.nyala.internal.log;

import java.util.Optional;

/**
 * A version of a log, in memory.
 *
 * @param version -1 before the first commit
 * @param fileBytes the length of its commit file, which ends with its id
 */
record Head<S>(long version, long timeMillis, Lineage lineage, int fileBytes, S state) {
  static <S> Head<S> empty(LogModel<S> model) {
    return new Head<>(-1, Long.MIN_VALUE, Lineage.NONE, 0, model.empty());
  }

  /** The id of this commit or of a recent one before it. */
  Optional<String> idOf(long earlier) {
    return lineage.id(version - earlier);
  }

  boolean isParentOf(LogEntry commit) {
    return commit.lineage().id(1).equals(lineage.id(0));
  }

  Head<S> then(LogEntry commit, int commitBytes, LogModel<S> model) {
    CommitInfo info = commit.info();
    S next = model.apply(state, info, commit.actions());
    return new Head<>(
        info.version(), info.timeMillis(), lineage.followedBy(info.id()), commitBytes, next);
  }
}
