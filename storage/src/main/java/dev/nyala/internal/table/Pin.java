package dev.nyala.internal.table;

import java.io.Serializable;
import java.time.Duration;

/** Keeps one version readable, past the table's history, until it is released or lapses. */
public record Pin(String name, long version, long expiresMillis) implements Serializable {
  /** How long a pin lasts unless it is set again. */
  public static final Duration LIFETIME = Duration.ofDays(30);

  /**
   * The expiry of a pin that marks unfinished work. A rollback that undoes the work releases it.
   */
  public static final long UNTIL_FINISHED = Long.MAX_VALUE;
}
