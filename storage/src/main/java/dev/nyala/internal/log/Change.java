package dev.nyala.internal.log;

import java.util.Optional;

/** Something to commit, whichever state it comes to follow. */
@FunctionalInterface
public interface Change<S> {
  /** Called again after every lost race. Returns empty to commit nothing. */
  Optional<Proposal> rebase(S latest);
}
