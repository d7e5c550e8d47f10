package dev.nyala.backup.run;

import dev.nyala.schema.TableName;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a backup or restore did for one table. {@code toString} gives its closing line.
 *
 * @param table the table that was backed up, or that was restored into
 * @param toMs the time of the backup that was taken or restored; 0 after a failure
 * @param rows the rows in the backup, or for a restore the rows that the table now has
 * @param bytes the size of the backup files that were written or read
 */
public record Outcome(
    String table,
    Kind kind,
    long toMs,
    long rows,
    long bytes,
    Duration elapsed,
    @Nullable Exception failure) {
  /** What was done. */
  public enum Kind {
    FULL("full backup"),
    INCREMENTAL("incremental backup"),
    CREATED("restored from backup"),
    REPLACED("replaced from backup"),
    LOADED("loaded from backup"),
    ADVANCED("brought up to backup"),
    CURRENT("already at backup"),
    DRY_RUN("would be restored from backup"),
    FAILED("FAILED"),
    SKIPPED("skipped after an earlier failure");

    private final String phrase;

    Kind(String phrase) {
      this.phrase = phrase;
    }
  }

  public static Outcome of(TableName table, Kind kind, long toMs, long rows, long bytes) {
    return new Outcome(table.toString(), kind, toMs, rows, bytes, Duration.ZERO, null);
  }

  static Outcome unsuccessful(String table, @Nullable Exception failure) {
    return new Outcome(
        table, failure == null ? Kind.SKIPPED : Kind.FAILED, 0, 0, 0, Duration.ZERO, failure);
  }

  Outcome taking(Duration elapsed) {
    return new Outcome(table, kind, toMs, rows, bytes, elapsed, failure);
  }

  public boolean succeeded() {
    return kind != Kind.FAILED && kind != Kind.SKIPPED;
  }

  @Override
  public String toString() {
    String start = table + ": " + kind.phrase;
    if (!succeeded()) {
      return failure == null ? start : start + ": " + Text.message(failure);
    }
    String backup = "%s %s".formatted(start, Text.time(toMs));
    return kind == Kind.DRY_RUN
        ? "%s, %s".formatted(backup, Text.bytes(bytes))
        : String.format(
            Locale.ROOT,
            "%s, %s, %s, %.1f s",
            backup,
            Text.count(rows, "row"),
            Text.bytes(bytes),
            elapsed.toMillis() / 1000.0);
  }
}
