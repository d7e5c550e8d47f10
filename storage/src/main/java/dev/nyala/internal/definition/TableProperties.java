package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's key and partitions as text properties, under the names of Presto's Kudu connector. */
public final class TableProperties {
  public static final String PRIMARY_KEY = "primary_key";
  public static final String NON_UNIQUE_PRIMARY_KEY = "non_unique_primary_key";
  public static final String RANGE_COLUMNS = "partition_by_range_columns";
  public static final String RANGES = "range_partitions";

  /** Any number of levels, as a JSON array of objects with columns, buckets and seed. */
  public static final String HASH_LEVELS = "partition_by_hash_levels";

  private static final List<String> LEVEL_PREFIXES =
      List.of("partition_by_hash_", "partition_by_second_hash_");

  /** The properties that state a table's structure. They are read at creation and not stored. */
  public static final List<String> STRUCTURAL =
      Stream.concat(
              Stream.of(PRIMARY_KEY, NON_UNIQUE_PRIMARY_KEY, RANGE_COLUMNS, RANGES, HASH_LEVELS),
              LEVEL_PREFIXES.stream()
                  .flatMap(
                      prefix -> Stream.of(prefix + "columns", prefix + "buckets", prefix + "seed")))
          .toList();

  /** Every property that Nyala acts on. */
  public static final List<String> NAMES =
      Stream.concat(STRUCTURAL.stream(), Setting.ALL.stream().map(Setting::name)).toList();

  /** A name in a list: in backticks, or up to the next comma. */
  private static final Pattern LISTED_NAME = Pattern.compile("\\s*`((?:[^`]++|``)*+)`|[^,]+");

  private static final Pattern HADOOP_SETTING =
      Pattern.compile("(?i)\\s*(spark\\.hadoop\\.)?d?fs\\.");

  private TableProperties() {}

  /** The spec that the properties describe. Those that are not structural stay its properties. */
  public static TableSpec toSpec(List<Column> columns, Map<String, String> given) {
    Map<String, String> properties = canonical(given);
    TableSpec.Builder spec = TableSpec.builder().columns(columns);
    spec.primaryKey(names(properties.getOrDefault(PRIMARY_KEY, "")));
    String nonUnique = properties.getOrDefault(NON_UNIQUE_PRIMARY_KEY, "false").strip();
    spec.nonUniqueKey(!nonUnique.equalsIgnoreCase("false"));
    if (!nonUnique.matches("(?i)true|false")) {
      if (properties.containsKey(PRIMARY_KEY)) {
        throw new InvalidInputException(
            "Both primary_key and non_unique_primary_key list columns. Keep one of them.");
      }
      spec.primaryKey(names(nonUnique));
    }
    LEVEL_PREFIXES.forEach(prefix -> level(properties, prefix).ifPresent(spec::hash));
    new Setting<>(HASH_LEVELS, RangeJson::parseHashJson)
        .in(properties)
        .ifPresent(levels -> levels.forEach(spec::hash));

    List<String> rangeNames = names(properties.getOrDefault(RANGE_COLUMNS, ""));
    List<Column> rangeColumns =
        rangeNames.stream().map(new Schema(columns, List.of(), false)::column).toList();
    ZoneId zone = Setting.TIME_ZONE.in(properties).orElse(ZoneOffset.UTC);
    spec.rangeColumns(rangeNames);
    new Setting<>(RANGES, json -> RangeJson.parseJson(json, rangeColumns, zone))
        .in(properties)
        .ifPresent(spec::ranges);
    properties.keySet().removeAll(STRUCTURAL);
    return spec.properties(properties).build();
  }

  /** The inverse of {@link #toSpec}, for a spec that {@link TableShape#toSpec} gave. */
  public static Map<String, String> of(TableSpec spec) {
    Map<String, String> properties = new TreeMap<>(spec.properties());
    List<String> key = spec.primaryKey();
    properties.put(
        spec.nonUniqueKey() ? NON_UNIQUE_PRIMARY_KEY : PRIMARY_KEY,
        list(spec.nonUniqueKey() ? key.subList(0, key.size() - 1) : key));
    if (spec.hash().size() > LEVEL_PREFIXES.size()) {
      properties.put(HASH_LEVELS, RangeJson.hashJson(spec.hash()).toString());
    } else {
      for (int i = 0; i < spec.hash().size(); i++) {
        HashSpec level = spec.hash().get(i);
        properties.put(LEVEL_PREFIXES.get(i) + "columns", list(level.columns()));
        properties.put(LEVEL_PREFIXES.get(i) + "buckets", String.valueOf(level.buckets()));
        if (level.seed() != 0) {
          properties.put(LEVEL_PREFIXES.get(i) + "seed", String.valueOf(level.seed()));
        }
      }
    }
    if (!spec.rangeColumns().isEmpty()) {
      properties.put(RANGE_COLUMNS, list(spec.rangeColumns()));
    }
    List<RangeSpec> ranges = spec.ranges();
    if (ranges != null
        && !(spec.rangeColumns().isEmpty() && ranges.equals(List.of(RangeSpec.ALL)))) {
      properties.put(
          RANGES,
          ranges.stream()
              .map(range -> RangeJson.json(range).toString())
              .collect(Collectors.joining(", ", "[", "]")));
    }
    return properties;
  }

  /** The names in a comma-separated list. One that has a comma goes in backticks. */
  public static List<String> names(String list) {
    return LISTED_NAME
        .matcher(list)
        .results()
        .map(
            name -> name.group(1) == null ? name.group().strip() : name.group(1).replace("``", "`"))
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** The inverse of {@link #names}. */
  public static String list(List<String> names) {
    return names.stream()
        .map(
            name ->
                name.matches("(?!(?i)true$|false$)\\w+")
                    ? name
                    : "`" + name.replace("`", "``") + "`")
        .collect(Collectors.joining(","));
  }

  /** One of our names as we spell it, or a user's own as it is. A near miss is a typing error. */
  static String canonical(String name) {
    if (HADOOP_SETTING.matcher(name).lookingAt()) {
      throw new InvalidInputException(
          "'%s' is a Hadoop setting, and as a table property it would be stored for all to read. Set it on the session or the catalog."
              .formatted(name));
    }
    Optional<String> near = Suggestions.nearest(name, NAMES);
    if (near.isPresent() && !near.get().equalsIgnoreCase(name.strip())) {
      throw new InvalidInputException(
          "There is no table property '%s'. Did you mean '%s'?".formatted(name, near.get()));
    }
    return near.orElse(name);
  }

  static Map<String, String> canonical(Map<String, String> properties) {
    Map<String, String> canonical = new HashMap<>();
    properties.forEach((name, value) -> canonical.put(canonical(name), value));
    return canonical;
  }

  private static Optional<HashSpec> level(Map<String, String> properties, String prefix) {
    Optional<Integer> buckets = new Setting<>(prefix + "buckets", Setting::integer).in(properties);
    Optional<Integer> seed = new Setting<>(prefix + "seed", Setting::integer).in(properties);
    List<String> columns = names(properties.getOrDefault(prefix + "columns", ""));
    if (buckets.isEmpty() && (seed.isPresent() || !columns.isEmpty())) {
      throw new InvalidInputException(
          "The hash level has no number of buckets. Set the property %sbuckets.".formatted(prefix));
    }
    return buckets.map(count -> new HashSpec(columns, count, seed.orElse(0)));
  }
}
