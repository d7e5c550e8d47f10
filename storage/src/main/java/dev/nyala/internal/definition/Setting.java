package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.ColumnType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A table property that Nyala acts on, and how its text is read. Tables may have others too. */
public record Setting<T>(String name, Function<String, T> parser) {
  public static final Setting<Integer> REPLICAS =
      new Setting<>("number_of_replicas", Setting::positive);
  public static final Setting<Duration> HISTORY_RETENTION =
      new Setting<>("history_retention", text -> TimeSpan.parse(text).toDuration());
  public static final Setting<ZoneId> TIME_ZONE =
      new Setting<>("partition_time_zone", Setting::zone);
  public static final Setting<String> RANGE_EVERY = new Setting<>("range_every", String::strip);
  public static final Setting<Integer> MAX_NEW_RANGES =
      new Setting<>("max_new_ranges", Setting::positive);
  public static final Setting<Integer> RANGE_TARGET_ROWS =
      new Setting<>("range_target_rows", Setting::positive);
  public static final Setting<TimeSpan> RANGE_RETENTION =
      new Setting<>("range_retention", TimeSpan::parse);
  public static final Setting<Boolean> RANGE_RETENTION_SUSPENDED =
      new Setting<>("range_retention_suspended", Setting::flag);
  public static final Setting<Boolean> REQUIRE_PARTITION_FILTER =
      new Setting<>("require_partition_filter", Setting::flag);

  static final List<Setting<?>> ALL =
      List.of(
          REPLICAS,
          HISTORY_RETENTION,
          TIME_ZONE,
          RANGE_EVERY,
          MAX_NEW_RANGES,
          RANGE_TARGET_ROWS,
          RANGE_RETENTION,
          RANGE_RETENTION_SUSPENDED,
          REQUIRE_PARTITION_FILTER);

  public Optional<T> in(Map<String, String> properties) {
    try {
      return Optional.ofNullable(properties.get(name)).map(parser);
    } catch (InvalidInputException e) {
      throw new InvalidInputException("In the property %s, %s".formatted(name, e.getMessage()), e);
    }
  }

  static int integer(String text) {
    return (Integer) Values.coerce(ColumnType.Scalar.INT, text);
  }

  private static int positive(String text) {
    if (integer(text) < 1) {
      throw new InvalidInputException("%s is too low. Give 1 or more.".formatted(text));
    }
    return integer(text);
  }

  private static boolean flag(String text) {
    return (Boolean) Values.coerce(ColumnType.Scalar.BOOLEAN, text);
  }

  private static ZoneId zone(String text) {
    String id = text.strip();
    try {
      return ZoneId.of(
          id.contains("/")
              ? ZoneId.getAvailableZoneIds().stream()
                  .filter(id::equalsIgnoreCase)
                  .findAny()
                  .orElse(id)
              : id.toUpperCase(Locale.ROOT));
    } catch (DateTimeException e) {
      throw new InvalidInputException(
          "'%s' is not a time zone. Give one such as 'UTC' or 'Europe/Paris'.".formatted(text), e);
    }
  }
}
