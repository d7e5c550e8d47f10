package dev.nyala.backup.run;

import dev.nyala.error.NyalaException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The outcome of a run for each table, in the order in which they were named. */
public record Report(List<Outcome> outcomes) {
  public boolean succeeded() {
    return outcomes.stream().allMatch(Outcome::succeeded);
  }

  /** Returns this report, or throws an exception that names each table that failed. */
  public Report requireSuccess() {
    if (succeeded()) {
      return this;
    }
    List<Outcome> failed = outcomes.stream().filter(outcome -> !outcome.succeeded()).toList();
    throw new NyalaException(
        new Report(failed).toString(),
        failed.stream().map(Outcome::failure).filter(Objects::nonNull).findFirst().orElse(null));
  }

  @Override
  public String toString() {
    return outcomes.stream().map(Outcome::toString).collect(Collectors.joining("\n"));
  }
}
