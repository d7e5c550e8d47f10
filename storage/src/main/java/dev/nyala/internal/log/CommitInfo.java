package dev.nyala.internal.log;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the history says of a commit.
 *
 * @param id a random UUID, by which a writer recognises its own commit
 * @param timeMillis never earlier than that of the commit before, whatever the clocks do
 */
public record CommitInfo(
    long version, String id, long timeMillis, String operation, Map<String, String> summary) {
  public CommitInfo {
    summary = Collections.unmodifiableMap(new LinkedHashMap<>(summary));
  }
}
