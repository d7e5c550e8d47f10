package dev.nyala.spark.stream;

import dev.nyala.error.InvalidInputException;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.session.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** The options of a streaming read. */
public record StreamOptions(
    boolean withChangeType,
    boolean ignoreDeletes,
    long afterVersion,
    long maxRows,
    long maxVersions)
    implements Serializable {
  static final String IGNORE_DELETES = "ignoreDeletes";
  private static final String MAX_ROWS = "maxRowsPerTrigger";
  private static final String MAX_VERSIONS = "maxVersionsPerTrigger";

  public static final List<String> NAMES = List.of(IGNORE_DELETES, MAX_ROWS, MAX_VERSIONS);

  static StreamOptions of(Options options) {
    for (String bound :
        List.of(ReadOptions.VERSION_AS_OF, ReadOptions.TIMESTAMP_AS_OF, ReadOptions.TO_VERSION)) {
      if (options.text(bound).isPresent()) {
        throw new InvalidInputException(
            "A stream follows the table, so it cannot have %s. To start later, use readChanges and afterVersion."
                .formatted(bound));
      }
    }
    return new StreamOptions(
        options.flag(ReadOptions.READ_CHANGES),
        options.flag(IGNORE_DELETES),
        atLeast(0, options, ReadOptions.AFTER_VERSION).orElse(StreamPosition.NOTHING),
        atLeast(1, options, MAX_ROWS).orElse(Long.MAX_VALUE),
        atLeast(1, options, MAX_VERSIONS).orElse(Long.MAX_VALUE));
  }

  private static Optional<Long> atLeast(long least, Options options, String name) {
    Optional<Long> number = options.number(name);
    if (number.isPresent() && number.get() < least) {
      throw new InvalidInputException(
          "The option '%s' cannot be %d. Give %d or more.".formatted(name, number.get(), least));
    }
    return number;
  }

  boolean isLimited() {
    return maxRows != Long.MAX_VALUE || maxVersions != Long.MAX_VALUE;
  }

  StreamOptions unlimited() {
    return new StreamOptions(
        withChangeType, ignoreDeletes, afterVersion, Long.MAX_VALUE, Long.MAX_VALUE);
  }
}
