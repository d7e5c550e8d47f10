package dev.nyala.model;

import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A table as plain maps. It shares no code with storage. Keys are the numbers of column k. */
final class Model {
  /** A column outside the key. Values are numbers. */
  record Field(String name, ColumnType type, boolean nullable, Long fallback, boolean immutable) {}

  /** Values by column id, and a number that differs after each write to the row. */
  record Stored(Map<Integer, Long> values, long stamp) {}

  /** One row of a write: its values by column id. */
  record Change(Operation operation, int key, Map<Integer, Long> values) {}

  final TreeMap<Integer, Field> fields = new TreeMap<>();
  final TreeMap<Integer, Stored> rows = new TreeMap<>();

  /** Exclusive upper bounds by lower bound. */
  final TreeMap<Integer, Integer> ranges = new TreeMap<>();

  long inserted;
  long updated;
  long deleted;
  long skipped;
  long refused;

  /** The same table, with the counts at zero. */
  Model copy() {
    Model copy = new Model();
    copy.fields.putAll(fields);
    copy.rows.putAll(rows);
    copy.ranges.putAll(ranges);
    return copy;
  }

  boolean covers(int key) {
    return ranges.floorKey(key) != null && key < ranges.floorEntry(key).getValue();
  }

  /** Adds the step around an uncovered key, as far as other ranges leave room. */
  void coverInSteps(int key, int step) {
    if (!covers(key)) {
      int lower = key;
      int upper = key + 1;
      while (lower % step != 0 && !covers(lower - 1)) {
        lower--;
      }
      while (upper % step != 0 && !covers(upper)) {
        upper++;
      }
      ranges.put(lower, upper);
    }
  }

  void apply(Change change, boolean ignoreNull, long stamp) {
    Operation operation = change.operation();
    Map<Integer, Long> given = new HashMap<>(change.values());
    given.keySet().retainAll(fields.keySet());
    given.values().removeIf(value -> value == null && ignoreNull);
    Stored old = rows.get(change.key());
    boolean hasBadNull =
        given.entrySet().stream()
            .anyMatch(each -> each.getValue() == null && !fields.get(each.getKey()).nullable());
    if (!covers(change.key()) || (hasBadNull && !operation.isDelete())) {
      refused++;
    } else if (old == null ? operation.isUpdate() || operation.isDelete() : operation.isInsert()) {
      skipped += operation.ignores() ? 1 : 0;
      refused += operation.ignores() ? 0 : 1;
    } else if (operation.isDelete()) {
      rows.remove(change.key());
      deleted++;
    } else if (old == null) {
      insert(change.key(), given, stamp);
    } else {
      boolean setsImmutable = given.keySet().removeIf(id -> fields.get(id).immutable());
      if ((setsImmutable && !operation.ignores())
          || (operation.isUpdate() && given.isEmpty() && !ignoreNull)) {
        refused++;
      } else {
        Map<Integer, Long> values = new HashMap<>(old.values());
        values.putAll(given);
        rows.put(change.key(), new Stored(values, stamp));
        updated++;
      }
    }
  }

  private void insert(int key, Map<Integer, Long> given, long stamp) {
    Map<Integer, Long> values = new HashMap<>();
    fields.forEach((id, field) -> values.put(id, given.getOrDefault(id, field.fallback())));
    if (values.entrySet().stream()
        .anyMatch(each -> each.getValue() == null && !fields.get(each.getKey()).nullable())) {
      refused++;
    } else {
      rows.put(key, new Stored(values, stamp));
      inserted++;
    }
  }

  void addField(int id, Field field) {
    fields.put(id, field);
    rows.replaceAll(
        (key, row) -> {
          Map<Integer, Long> values = new HashMap<>(row.values());
          values.put(id, field.fallback());
          return new Stored(values, row.stamp());
        });
  }

  /** The row as column names and numbers. */
  Map<String, Long> named(int key) {
    Map<String, Long> named = new HashMap<>();
    named.put("k", (long) key);
    fields.forEach((id, field) -> named.put(field.name(), rows.get(key).values().get(id)));
    return named;
  }
}
