package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Setting;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.read.BucketFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.Transform;

/** Spark's PARTITIONED BY and CLUSTERED BY, as hash levels and automatic ranges. */
public final class Transforms {
  private static final String EVERY_VALUE = "VALUE";
  private static final Map<String, String> INTERVALS =
      Map.of(
          "hours",
          "INTERVAL 1 HOUR",
          "days",
          "INTERVAL 1 DAY",
          "months",
          "INTERVAL 1 MONTH",
          "years",
          "INTERVAL 1 YEAR");

  private Transforms() {}

  /**
   * How a table's partitions show in Spark's DESCRIBE, and which columns PARTITION (...) may name.
   */
  static Transform[] of(TableDefinition table) {
    String every = Setting.RANGE_EVERY.in(table.properties()).orElse("");
    List<Transform> transforms = new ArrayList<>();
    for (Column column : table.rangeColumns()) {
      Optional<String> unit =
          INTERVALS.keySet().stream()
              .filter(name -> transforms.isEmpty() && every.equalsIgnoreCase(INTERVALS.get(name)))
              .findAny();
      transforms.add(
          unit.map(name -> interval(name, quoted(column)))
              .orElseGet(() -> Expressions.identity(quoted(column))));
    }
    for (HashLevel level : table.hash()) {
      transforms.add(
          Expressions.bucket(
              level.buckets(),
              level.columns(table.schema()).stream()
                  .map(Transforms::quoted)
                  .toArray(String[]::new)));
    }
    return transforms.toArray(Transform[]::new);
  }

  private static Transform interval(String unit, String column) {
    return switch (unit) {
      case "hours" -> Expressions.hours(column);
      case "days" -> Expressions.days(column);
      case "months" -> Expressions.months(column);
      default -> Expressions.years(column);
    };
  }

  private static String quoted(Column column) {
    return QuotingUtils.quoteIdentifier(column.name());
  }

  /** Adds the partitions to a spec. Transforms may repeat what its properties already say. */
  static TableSpec apply(Transform[] transforms, TableSpec spec) {
    TableSpec.Builder builder = spec.toBuilder();
    List<Transform> ranges = new ArrayList<>();
    for (Transform transform : transforms) {
      if (transform.name().equals(BucketFunction.NAME)) {
        HashSpec level = new HashSpec(columns(transform), buckets(transform), 0);
        if (spec.hash().stream()
            .noneMatch(
                stated ->
                    stated.buckets() == level.buckets()
                        && sameNames(stated.columns(), level.columns()))) {
          builder.hash(level);
        }
      } else {
        ranges.add(transform);
      }
    }
    if (ranges.isEmpty()) {
      return builder.build();
    }
    String every = every(ranges);
    List<String> names = ranges.stream().flatMap(transform -> columns(transform).stream()).toList();
    if (spec.rangeColumns().isEmpty()) {
      builder
          .rangeColumns(names)
          .property(
              Setting.RANGE_EVERY.name(),
              spec.properties().getOrDefault(Setting.RANGE_EVERY.name(), every));
    } else if (!sameNames(spec.rangeColumns(), names)) {
      throw new InvalidInputException(
          "It is partitioned by %s, but partition_by_range_columns is %s. Keep one of them."
              .formatted(names, spec.rangeColumns()));
    }
    return builder.build();
  }

  private static String every(List<Transform> ranges) {
    if (ranges.stream().allMatch(transform -> transform.name().equals("identity"))) {
      return EVERY_VALUE;
    }
    String interval = INTERVALS.get(ranges.get(0).name());
    if (interval == null || ranges.size() > 1) {
      throw new InvalidInputException(
          "It cannot be partitioned by %s. Use columns, or one of hours(c), days(c), months(c) and years(c); bucket(n, c) goes with either."
              .formatted(
                  ranges.stream().map(Transform::describe).collect(Collectors.joining(", "))));
    }
    return interval;
  }

  private static int buckets(Transform bucket) {
    return ((Number) ((Literal<?>) bucket.arguments()[0]).value()).intValue();
  }

  private static List<String> columns(Transform transform) {
    return Arrays.stream(transform.references())
        .map(reference -> String.join(".", reference.fieldNames()))
        .toList();
  }

  /** Whether both name the same columns in the same order. */
  public static boolean sameNames(List<String> some, List<String> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size())
            .allMatch(i -> some.get(i).equalsIgnoreCase(others.get(i)));
  }
}
