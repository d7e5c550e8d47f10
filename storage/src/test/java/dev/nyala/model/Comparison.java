package dev.nyala.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.client.Row;
import dev.nyala.client.RowChange;
import dev.nyala.client.Scan;
import dev.nyala.client.Table;
import dev.nyala.filter.Filter;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Compares what a table shows with its {@link Model}. */
record Comparison(Random random) {
  void rows(Model expected, Scan scan) {
    assertThat(scan.inKeyOrder().rows().map(Comparison::numbers))
        .containsExactlyElementsOf(expected.rows.keySet().stream().map(expected::named).toList());
    Optional<Model.Field> tested =
        expected.fields.values().stream().filter(field -> !field.type().isNested()).findFirst();
    tested.ifPresent(
        field -> {
          int key = random.nextInt(History.KEYS);
          Filter filter =
              Filter.or(
                  Filter.equal("k", key),
                  Filter.not(Filter.less(field.name(), typed(field.type(), 3L))));
          assertThat(scan.where(filter).columns("k").rows().map(row -> row.get("k")))
              .containsExactlyInAnyOrderElementsOf(
                  expected.rows.keySet().stream()
                      .filter(
                          k ->
                              k == key
                                  || Objects.requireNonNullElse(
                                          expected.named(k).get(field.name()), 0L)
                                      >= 3)
                      .toList());
        });
  }

  void changes(Table table, long after, Model before, long to, Model now) {
    List<List<Object>> expected = new ArrayList<>();
    for (int key = 0; key < History.KEYS; key++) {
      Model.Stored old = before.rows.get(key);
      Model.Stored row = now.rows.get(key);
      if (row != null && (old == null || old.stamp() != row.stamp())) {
        expected.add(List.of(old == null ? Operation.INSERT : Operation.UPDATE, now.named(key)));
      } else if (row == null && old != null) {
        expected.add(
            List.of(Operation.DELETE, before.fields.equals(now.fields) ? before.named(key) : key));
      }
    }
    try (Stream<RowChange> changes = table.changes(after, to)) {
      assertThat(
              changes.map(
                  change ->
                      List.of(
                          change.operation(),
                          change.operation() == Operation.DELETE
                                  && !before.fields.equals(now.fields)
                              ? change.row().get("k")
                              : numbers(change.row()))))
          .as("changes after %d to %d", after, to)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  static Object typed(ColumnType type, Long number) {
    return number == null
        ? null
        : Values.coerce(type, type.isNested() ? List.of(number) : number.toString());
  }

  static Map<String, Long> numbers(Row row) {
    Map<String, Long> numbers = new HashMap<>();
    row.toMap()
        .forEach(
            (column, value) ->
                numbers.put(
                    column,
                    value == null
                        ? null
                        : (Long)
                            new BigDecimal(
                                    (value instanceof List<?> list ? list.get(0) : value)
                                        .toString())
                                .longValueExact()));
    return numbers;
  }
}
