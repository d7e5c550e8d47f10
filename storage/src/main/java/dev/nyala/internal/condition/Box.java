package dev.nyala.internal.condition;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A set of values for each of some key columns; the others may hold anything. */
public record Box(Map<Integer, ValueSet> valuesById) {
  private static final Box EVERYTHING = new Box(Map.of());

  /** Past this many, one box around them all stands in for the boxes. */
  private static final int MAX_BOXES = 1024;

  /** Boxes over these columns that together hold every row which passes the condition. */
  public static List<Box> covering(Condition condition, Collection<Integer> columnIds) {
    if (condition instanceof Condition.Test test) {
      return List.of(
          columnIds.contains(test.column().id())
              ? new Box(Map.of(test.column().id(), test.values()))
              : EVERYTHING);
    }
    if (condition instanceof Condition.Any any) {
      List<Box> boxes =
          any.parts().stream().flatMap(part -> covering(part, columnIds).stream()).toList();
      return boxes.size() > MAX_BOXES || boxes.contains(EVERYTHING)
          ? List.of(around(boxes))
          : boxes;
    }
    List<Box> boxes = List.of(EVERYTHING);
    for (Condition part : ((Condition.All) condition).parts()) {
      List<Box> next = covering(part, columnIds);
      List<Box> factors = boxes.size() * next.size() > MAX_BOXES ? List.of(around(next)) : next;
      boxes =
          boxes.stream()
              .flatMap(box -> factors.stream().map(box::intersect))
              .filter(box -> !box.isEmpty())
              .toList();
    }
    return boxes;
  }

  /** Every encoded key of these columns within the box, unless there are more than the limit. */
  public Optional<List<Bytes>> points(List<Column> columns, int limit) {
    KeyCodec codec = new KeyCodec(columns);
    List<Bytes> keys = List.of(Bytes.EMPTY);
    for (int i = 0; i < columns.size() && !keys.isEmpty(); i++) {
      Optional<List<Bytes>> values =
          valuesById.containsKey(columns.get(i).id())
              ? values(columns.get(i)).points(limit / keys.size())
              : Optional.empty();
      if (values.isEmpty()) {
        return Optional.empty();
      }
      int column = i;
      keys =
          keys.stream()
              .flatMap(
                  prefix -> values.get().stream().map(value -> codec.extend(prefix, column, value)))
              .toList();
    }
    return Optional.of(keys);
  }

  ValueSet values(Column column) {
    ValueSet values = valuesById.get(column.id());
    return values == null ? ValueSet.all(KeyPart.of(column.type())) : values;
  }

  private boolean isEmpty() {
    return valuesById.values().stream().anyMatch(ValueSet::hasNoValue);
  }

  private Box intersect(Box other) {
    Map<Integer, ValueSet> both = new HashMap<>(valuesById);
    other.valuesById.forEach(
        (id, values) ->
            both.merge(id, values, (one, two) -> ValueSet.intersection(List.of(one, two))));
    return new Box(both);
  }

  private static Box around(List<Box> boxes) {
    Map<Integer, ValueSet> hull = new HashMap<>();
    for (int id : boxes.get(0).valuesById.keySet()) {
      if (boxes.stream().allMatch(box -> box.valuesById.containsKey(id))) {
        hull.put(
            id,
            ValueSet.union(
                boxes.stream()
                    .map(box -> Objects.requireNonNull(box.valuesById.get(id)))
                    .toList()));
      }
    }
    return new Box(hull);
  }
}
