package dev.nyala.backup.command;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.TimeSpan;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.ColumnType;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import picocli.CommandLine.TypeConversionException;

/** Ages and times as people type them. */
final class Arguments {
  private Arguments() {}

  static Duration duration(String text) {
    return converted(() -> TimeSpan.parse(text).toDuration());
  }

  /** A time with no offset is in UTC, and a date is its first instant. */
  static Instant instant(String text) {
    return converted(() -> (Instant) Values.coerce(ColumnType.Scalar.TIMESTAMP, text));
  }

  private static <T> T converted(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (InvalidInputException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}
