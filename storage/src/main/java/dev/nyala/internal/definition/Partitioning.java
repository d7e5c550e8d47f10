package dev.nyala.internal.definition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Limits;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks hash levels and range bounds against a table's columns, and resolves their names. */
public record Partitioning(TableDefinition table) {
  static List<HashLevel> levels(Schema schema, List<HashSpec> specs) {
    Set<Integer> used = new HashSet<>();
    List<HashLevel> levels = new ArrayList<>();
    long tablets = 1;
    for (HashSpec spec : specs) {
      List<Integer> ids =
          spec.columns().isEmpty()
              ? userKeyIds(schema)
              : keyColumnIds(schema, spec.columns(), "hash");
      for (int id : ids) {
        if (!used.add(id)) {
          throw new InvalidInputException(
              "Column '%s' is in two hash levels. Keep it in one."
                  .formatted(schema.find(id).orElseThrow().name()));
        }
      }
      if (spec.buckets() < 2) {
        throw new InvalidInputException(
            "A hash level cannot have %d buckets. Give it 2 or more, or leave it out."
                .formatted(spec.buckets()));
      }
      tablets = checkTabletCount(tablets * spec.buckets());
      // Kudu hashes a level's columns in key order, however they were listed.
      List<Integer> inKeyOrder = schema.keyIds().stream().filter(ids::contains).toList();
      levels.add(new HashLevel(inKeyOrder, spec.buckets(), spec.seed()));
    }
    return levels;
  }

  static List<Integer> keyColumnIds(Schema schema, List<String> names, String role) {
    List<Integer> key = userKeyIds(schema);
    List<Column> columns = names.stream().map(schema::column).toList();
    for (Column column : columns) {
      if (!key.contains(column.id())) {
        String suggested =
            Stream.concat(key.stream().map(id -> schema.find(id).orElseThrow()), columns.stream())
                .map(Column::name)
                .filter(name -> !name.equals(Schema.AUTO_INCREMENTING_ID))
                .distinct()
                .collect(Collectors.joining(","));
        throw new InvalidInputException(
            "The %s partition column '%s' is not in the primary key, but a row's key must decide its tablet. Use primary_key = '%s'."
                .formatted(role, column.name(), suggested));
      }
      if (Collections.frequency(columns, column) > 1) {
        throw new InvalidInputException(
            "The %s partition column '%s' is named twice. Name it once."
                .formatted(role, column.name()));
      }
    }
    return columns.stream().map(Column::id).toList();
  }

  public static long checkTabletCount(long tablets) {
    if (tablets > Limits.TABLETS) {
      throw new InvalidInputException(
          "That makes %d tablets, and the limit is %d. Use fewer ranges or hash buckets."
              .formatted(tablets, Limits.TABLETS));
    }
    return tablets;
  }

  private static List<Integer> userKeyIds(Schema schema) {
    return schema.declaredKeyColumns().stream().map(Column::id).toList();
  }

  /** These hash levels, or the table's if there are none. */
  public List<HashLevel> levels(List<HashSpec> specs) {
    return specs.isEmpty() ? table.hash() : levels(table.schema(), specs);
  }

  /** The range with an inclusive lower bound and an exclusive upper one. */
  public Range range(RangeSpec spec) {
    RangeKeys keys = new RangeKeys(table.rangeColumns());
    Bytes lower = key(spec.lower().values());
    Bytes upper = key(spec.upper().values());
    boolean isEmpty = !spec.upper().isUnbounded() && !spec.upper().inclusive() && upper.isEmpty();
    if (!spec.lower().isUnbounded() && !spec.lower().inclusive()) {
      lower = keys.next(lower);
      isEmpty |= lower.isEmpty();
    }
    Range range =
        new Range(lower, spec.upper().inclusive() ? keys.next(upper) : upper, levels(spec.hash()));
    if (isEmpty || !range.endsAfter(lower)) {
      throw new InvalidInputException(
          "The range from %s to %s holds no rows. Give a lower bound that is below the upper bound."
              .formatted(spec.lower().values(), spec.upper().values()));
    }
    return range;
  }

  /** The lowest key of the range columns that starts with these values; empty for none. */
  public Bytes key(List<Object> values) {
    List<Column> columns = table.rangeColumns();
    if (values.size() > columns.size()) {
      throw new InvalidInputException(
          columns.isEmpty()
              ? "It has no range columns, so it cannot have the range bound %s. Create it with range columns."
                  .formatted(values)
              : "The range bound %s has too many values. Give at most one for each range column: %s."
                  .formatted(
                      values,
                      columns.stream().map(Column::name).collect(Collectors.joining(", "))));
    }
    List<Object> typed = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      try {
        typed.add(Values.coerce(columns.get(i).type(), values.get(i), table.timeZone()));
      } catch (InvalidInputException e) {
        throw new InvalidInputException(
            "In a range bound on column '%s', %s".formatted(columns.get(i).name(), e.getMessage()),
            e);
      }
    }
    return values.isEmpty() ? Bytes.EMPTY : new RangeKeys(columns).first(typed);
  }

  /** The inverse of {@link #range}. */
  public RangeSpec toSpec(Range range) {
    return new RangeSpec(
        bound(range.lower(), true),
        bound(range.upper(), false),
        range.hash().equals(table.hash())
            ? List.of()
            : range.hash().stream().map(level -> level.toSpec(table.schema())).toList());
  }

  private RangeBound bound(Bytes key, boolean inclusive) {
    if (key.isEmpty()) {
      return RangeBound.UNBOUNDED;
    }
    List<Object> values = new ArrayList<>(new RangeKeys(table.rangeColumns()).values(key));
    // No literal spells the lowest date or timestamp, and a value that is left out means the same.
    for (int last = values.size() - 1; last > 0; last--) {
      ColumnType type = table.rangeColumns().get(last).type();
      if (!RangeKeys.isTime(type) || !values.get(last).equals(RangeKeys.lowest(type))) {
        break;
      }
      values.remove(last);
    }
    return new RangeBound(values, inclusive);
  }
}
