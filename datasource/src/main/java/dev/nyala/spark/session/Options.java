package dev.nyala.spark.session;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Suggestions;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The options of a read or a write. Names match in any letter case, and an unknown one is an error.
 */
public final class Options {
  public static final String STORE = "store";
  public static final String TABLE = "table";

  /** What Spark itself puts among the options. */
  private static final List<String> SPARKS = List.of("checkpointLocation", "queryName");

  /** What those who come from kudu-spark or Delta type, and what to type instead. */
  private static final Map<String, String> FOREIGN =
      Map.ofEntries(
          Map.entry("kudu.master", "'store', the URI of the store's directory"),
          Map.entry("kudu.table", "'table'"),
          Map.entry("kudu.operation", "'operation'"),
          Map.entry("kudu.ignorenull", "'ignoreNull'"),
          Map.entry("kudu.splitsizebytes", "'splitSizeBytes'"),
          Map.entry("kudu.handleschemadrift", "'mergeSchema'"),
          Map.entry("kudu.ignoreduplicaterowerrors", "'operation' with the value 'insert_ignore'"),
          Map.entry("kudu.snapshottimestampms", "'timestampAsOf'"),
          Map.entry("warehouse", "'store'"),
          Map.entry("readchangefeed", "'readChanges'"),
          Map.entry("startingversion", "'afterVersion', the version before the first change"),
          Map.entry("endingversion", "'toVersion'"),
          Map.entry("path", "'store' for the store's directory and 'table' for the table's name"),
          Map.entry("paths", "'store' for the store's directory and 'table' for the table's name"));

  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Options(Map<String, String> given) {
    values.putAll(
        given instanceof CaseInsensitiveStringMap folded ? folded.asCaseSensitiveMap() : given);
  }

  /** Refuses options other than these, those that locate the table, and Hadoop's settings. */
  public Options allowing(Collection<String> names) {
    List<String> known = Stream.concat(Stream.of(STORE, TABLE), names.stream()).distinct().toList();
    for (String name : values.keySet()) {
      if (!name.startsWith("__")
          && !isHadoopSetting(name)
          && Stream.concat(known.stream(), SPARKS.stream()).noneMatch(name::equalsIgnoreCase)) {
        throw new InvalidInputException(
            "There is no option '%s' here.%s".formatted(name, remedy(name, known)));
      }
    }
    return this;
  }

  private static String remedy(String name, List<String> known) {
    String folded = name.toLowerCase(Locale.ROOT);
    String instead = FOREIGN.get(folded);
    if (instead != null) {
      return " Use " + instead + ".";
    } else if (folded.startsWith("kudu.")) {
      return " It tunes Kudu's client, which Nyala does not use. Leave it out.";
    }
    String near = Suggestions.didYouMean(name, known);
    return near.isEmpty() ? " Use one of: " + String.join(", ", known) + "." : near;
  }

  private static boolean isHadoopSetting(String name) {
    return name.startsWith("fs.") || name.startsWith("dfs.");
  }

  /** The options that are settings of the file system. */
  Map<String, String> hadoopSettings() {
    return values.entrySet().stream()
        .filter(option -> isHadoopSetting(option.getKey()))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Those of the named options that were given. */
  public Map<String, String> select(Collection<String> names) {
    Map<String, String> selected = new HashMap<>();
    names.forEach(name -> text(name).ifPresent(value -> selected.put(name, value)));
    return selected;
  }

  public Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  /** False unless it is given. */
  public boolean flag(String name) {
    return parsed(
            name, text -> (Boolean) Values.coerce(ColumnType.Scalar.BOOLEAN, text), "true or false")
        .orElse(false);
  }

  public Optional<Long> number(String name) {
    return parsed(name, text -> Long.parseLong(text.strip()), "a whole number");
  }

  /** A positive number of bytes, which may have a unit. */
  public Optional<Long> size(String name) {
    String expected = "a positive size such as 134217728 or 128m";
    Optional<Long> bytes = parsed(name, JavaUtils::byteStringAsBytes, expected);
    if (bytes.isPresent() && bytes.get() == 0) {
      throw invalid(name, expected);
    }
    return bytes;
  }

  /** A timestamp, in the session's time zone unless it has an offset. */
  public Optional<Instant> time(String name) {
    return parsed(
        name,
        text -> (Instant) Values.coerce(ColumnType.Scalar.TIMESTAMP, text, Sessions.zone()),
        "a time such as '2024-01-31 12:00:00'");
  }

  public TableName tableName() {
    return TableName.parse(
        text(TABLE)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "No table is named. Add .option(\"table\", \"namespace.table\").")));
  }

  private <T> Optional<T> parsed(String name, Function<String, T> parser, String expected) {
    try {
      return text(name).map(parser);
    } catch (IllegalArgumentException | InvalidInputException e) {
      throw invalid(name, expected);
    }
  }

  private InvalidInputException invalid(String name, String expected) {
    return new InvalidInputException(
        "The option '%s' cannot be '%s'. Give %s.".formatted(name, values.get(name), expected));
  }
}
