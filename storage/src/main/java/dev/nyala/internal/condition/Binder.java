package dev.nyala.internal.condition;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.key.KeyPart;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a filter into a condition, by pushing negation down into sets of values. */
record Binder(Schema schema) {
  Condition bind(Filter filter, boolean negated) {
    if (filter instanceof Filter.Not not) {
      return bind(not.operand(), !negated);
    } else if (filter instanceof Filter.And and) {
      return join(!negated, and.parts(), negated);
    } else if (filter instanceof Filter.Or or) {
      return join(negated, or.parts(), negated);
    } else if (filter instanceof Filter.IsNull isNull) {
      Column column = schema.column(isNull.column());
      ValueSet onlyNull = new ValueSet(KeyPart.of(column.type()), Intervals.NONE, true);
      return test(column, negated ? onlyNull.complement(false) : onlyNull);
    } else if (filter instanceof Filter.In in) {
      Column column = comparable(in.column());
      return test(
          column,
          in.values().stream().map(value -> span(column, Filter.Comparison.EQUAL, value)).toList(),
          negated);
    } else if (filter instanceof Filter.StartsWith startsWith) {
      Column column = comparable(startsWith.column());
      if (KeyPart.of(column.type()).width() > 0) {
        throw new InvalidInputException(
            "Column '%s' is %s, which has no prefixes. Use a comparison."
                .formatted(column.name(), column.type()));
      }
      Bytes prefix = Bytes.utf8(startsWith.prefix());
      return test(
          column, List.of(new Intervals.Span(prefix, KeyPart.afterPrefix(prefix))), negated);
    }
    Filter.Compare compare = (Filter.Compare) filter;
    Column column = comparable(compare.column());
    return test(column, List.of(span(column, compare.comparison(), compare.value())), negated);
  }

  private Column comparable(String name) {
    Column column = schema.column(name);
    if (column.type().isNested()) {
      throw new InvalidInputException(
          "Column '%s' is %s, which a filter can only test for null."
              .formatted(column.name(), column.type()));
    }
    return column;
  }

  private static Intervals.Span span(Column column, Filter.Comparison comparison, Object value) {
    KeyPart part = KeyPart.of(column.type());
    Bytes at;
    try {
      at = part.encode(Values.coerce(column.type(), value));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "In the filter on column '%s', %s".formatted(column.name(), e.getMessage()), e);
    }
    Bytes next = part.successor(at);
    return switch (comparison) {
      case LESS -> new Intervals.Span(part.bottom(), at);
      case LESS_OR_EQUAL -> new Intervals.Span(part.bottom(), next);
      case EQUAL -> new Intervals.Span(at, next);
      case GREATER_OR_EQUAL -> new Intervals.Span(at, null);
      case GREATER -> next == null ? new Intervals.Span(at, at) : new Intervals.Span(next, null);
    };
  }

  private static Condition test(Column column, List<Intervals.Span> spans, boolean negated) {
    ValueSet values = new ValueSet(KeyPart.of(column.type()), Intervals.of(spans), false);
    return test(column, negated ? values.complement(false) : values);
  }

  private static Condition test(Column column, ValueSet values) {
    if (values.hasEveryValue() && (values.hasNull() || !column.nullable())) {
      return Condition.TRUE;
    }
    return values.hasNoValue() && !(values.hasNull() && column.nullable())
        ? Condition.FALSE
        : new Condition.Test(column, values);
  }

  private Condition join(boolean all, List<Filter> filters, boolean negated) {
    Map<Column, List<ValueSet>> tests = new LinkedHashMap<>();
    List<Condition> others = new ArrayList<>();
    for (Filter filter : filters) {
      for (Condition part : flatten(all, bind(filter, negated))) {
        if (part instanceof Condition.Test test) {
          tests.computeIfAbsent(test.column(), column -> new ArrayList<>()).add(test.values());
        } else {
          others.add(part);
        }
      }
    }
    List<Condition> parts = new ArrayList<>();
    tests.forEach(
        (column, sets) ->
            parts.addAll(
                flatten(
                    all, test(column, all ? ValueSet.intersection(sets) : ValueSet.union(sets)))));
    parts.addAll(others);
    Condition decisive = all ? Condition.FALSE : Condition.TRUE;
    if (parts.contains(decisive)) {
      return decisive;
    }
    return parts.size() == 1
        ? parts.get(0)
        : all ? new Condition.All(List.copyOf(parts)) : new Condition.Any(List.copyOf(parts));
  }

  private static List<Condition> flatten(boolean all, Condition condition) {
    if (all && condition instanceof Condition.All inner) {
      return inner.parts();
    }
    return !all && condition instanceof Condition.Any inner ? inner.parts() : List.of(condition);
  }
}
