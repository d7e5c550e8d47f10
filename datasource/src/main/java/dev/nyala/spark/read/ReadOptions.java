package dev.nyala.spark.read;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.stream.StreamOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The options of a read. */
public final class ReadOptions {
  public static final String VERSION_AS_OF = "versionAsOf";
  public static final String TIMESTAMP_AS_OF = "timestampAsOf";
  public static final String SPLIT_SIZE = "splitSizeBytes";
  public static final String READ_CHANGES = "readChanges";
  public static final String AFTER_VERSION = "afterVersion";
  public static final String TO_VERSION = "toVersion";

  public static final List<String> NAMES =
      Stream.concat(
              Stream.of(
                  VERSION_AS_OF,
                  TIMESTAMP_AS_OF,
                  SPLIT_SIZE,
                  READ_CHANGES,
                  AFTER_VERSION,
                  TO_VERSION),
              StreamOptions.NAMES.stream())
          .toList();

  private ReadOptions() {}

  /** Refuses unknown options, and those that contradict each other. */
  public static Options checked(Map<String, String> given) {
    Options options = new Options(given).allowing(NAMES);
    Set<String> past = options.select(List.of(VERSION_AS_OF, TIMESTAMP_AS_OF)).keySet();
    if (past.size() > 1) {
      throw new InvalidInputException(
          "Both versionAsOf and timestampAsOf are given. Keep one of them.");
    }
    if (options.flag(READ_CHANGES) && !past.isEmpty()) {
      throw new InvalidInputException(
          "A read of changes cannot have %s. Use afterVersion and toVersion."
              .formatted(past.iterator().next()));
    }
    if (!options.flag(READ_CHANGES)
        && !options.select(List.of(AFTER_VERSION, TO_VERSION)).isEmpty()) {
      throw new InvalidInputException(
          "afterVersion and toVersion bound a read of changes. Set readChanges to true, or use versionAsOf.");
    }
    return options;
  }

  /** The earlier version that the options ask for, if they do. */
  public static Optional<Snapshot> past(StoredTable table, Options options) {
    return options
        .number(VERSION_AS_OF)
        .map(table::at)
        .or(() -> options.time(TIMESTAMP_AS_OF).map(table::asOf));
  }
}
