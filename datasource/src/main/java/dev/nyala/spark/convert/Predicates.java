package dev.nyala.spark.convert;

import dev.nyala.filter.Filter;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Translates Spark's predicates into filters. Negation is moved down to the tests, where unknown
 * and false then mean the same, so that a test may be replaced by a wider one.
 */
public final class Predicates {
  /**
   * A filter that passes every row that a predicate passes.
   *
   * @param isExact whether it passes no others
   */
  public record Translation(Filter filter, boolean isExact) {
    private static final Translation UNKNOWN = new Translation(Filter.ALL, false);
  }

  private final Schema schema;
  private final DerivedValues derived;

  /**
   * The zones are those in which Spark may be taking a timestamp's date; with none, no such test is
   * used.
   */
  public Predicates(Schema schema, List<ZoneId> zones) {
    this.schema = schema;
    this.derived = new DerivedValues(schema, zones);
  }

  /** The filter that passes exactly the rows that all the predicates pass, if there is one. */
  public static Optional<Filter> exact(Predicate[] predicates, Schema schema) {
    Predicates translator = new Predicates(schema, List.of());
    Translation all = join(Arrays.stream(predicates).map(translator::translate).toList(), true);
    return all.isExact() ? Optional.of(all.filter()) : Optional.empty();
  }

  /** The column that an expression names, if it is nothing more than that. */
  public static Optional<Column> columnOf(Expression expression, Schema schema) {
    return expression instanceof NamedReference reference && reference.fieldNames().length == 1
        ? schema.find(reference.fieldNames()[0])
        : Optional.empty();
  }

  public Translation translate(Predicate predicate) {
    return translate(predicate, false);
  }

  private Translation translate(Expression expression, boolean negated) {
    if (!(expression instanceof Predicate predicate)) {
      return Translation.UNKNOWN;
    }
    Expression[] operands = predicate.children();
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> exactly(Filter.ALL, negated);
      case "ALWAYS_FALSE" -> exactly(Filter.NONE, negated);
      case "NOT" -> translate(operands[0], !negated);
      case "AND" -> join(translateAll(operands, negated), !negated);
      case "OR" -> join(translateAll(operands, negated), negated);
      case "IS_NULL" -> isNull(operands[0], negated);
      case "IS_NOT_NULL" -> isNull(operands[0], !negated);
      case "IN" -> in(operands[0], List.of(operands).subList(1, operands.length), negated);
      case "=" -> compare(operands[0], Filter.Comparison.EQUAL, operands[1], negated);
      case "<>", "!=" -> compare(operands[0], Filter.Comparison.EQUAL, operands[1], !negated);
      case "<" -> compare(operands[0], Filter.Comparison.LESS, operands[1], negated);
      case "<=" -> compare(operands[0], Filter.Comparison.LESS_OR_EQUAL, operands[1], negated);
      case ">" -> compare(operands[0], Filter.Comparison.GREATER, operands[1], negated);
      case ">=" -> compare(operands[0], Filter.Comparison.GREATER_OR_EQUAL, operands[1], negated);
      case "<=>" -> nullSafeEqual(operands[0], operands[1], negated);
      case "STARTS_WITH" -> startsWith(operands[0], operands[1], negated);
      default -> Translation.UNKNOWN;
    };
  }

  private List<Translation> translateAll(Expression[] operands, boolean negated) {
    return Arrays.stream(operands).map(operand -> translate(operand, negated)).toList();
  }

  private static Translation join(List<Translation> parts, boolean all) {
    List<Filter> filters = parts.stream().map(Translation::filter).toList();
    return new Translation(
        all ? new Filter.And(filters) : new Filter.Or(filters),
        parts.stream().allMatch(Translation::isExact));
  }

  private static Translation exactly(Filter filter, boolean negated) {
    return new Translation(negated ? Filter.not(filter) : filter, true);
  }

  private Optional<Column> flatColumn(Expression expression) {
    return columnOf(expression, schema).filter(column -> !column.type().isNested());
  }

  private Translation isNull(Expression subject, boolean negated) {
    return flatColumn(subject)
        .map(column -> exactly(Filter.isNull(column.name()), negated))
        .orElse(Translation.UNKNOWN);
  }

  private Translation compare(
      Expression left, Filter.Comparison comparison, Expression right, boolean negated) {
    if (!(right instanceof Literal<?> literal)) {
      return left instanceof Literal<?>
          ? compare(right, mirrored(comparison), left, negated)
          : Translation.UNKNOWN;
    }
    if (literal.value() == null) {
      return exactly(Filter.NONE, false);
    }
    Optional<Column> column = flatColumn(left);
    if (column.isPresent()) {
      return valueFor(column.get(), literal)
          .map(
              value -> exactly(new Filter.Compare(column.get().name(), comparison, value), negated))
          .orElse(Translation.UNKNOWN);
    }
    if (negated && comparison == Filter.Comparison.EQUAL) {
      return Translation.UNKNOWN;
    }
    return new Translation(
        derived.covering(left, negated ? opposite(comparison) : comparison, literal), false);
  }

  private Translation in(Expression subject, List<Expression> list, boolean negated) {
    Optional<Column> column = flatColumn(subject);
    if (column.isEmpty()) {
      return join(
          list.stream()
              .map(item -> compare(subject, Filter.Comparison.EQUAL, item, negated))
              .toList(),
          negated);
    }
    List<Object> values = new ArrayList<>();
    for (Expression item : list) {
      if (item instanceof Literal<?> literal && literal.value() == null) {
        if (negated) {
          return exactly(Filter.NONE, false);
        }
        continue;
      }
      Optional<Object> value = valueFor(column.get(), item);
      if (value.isEmpty()) {
        return Translation.UNKNOWN;
      }
      values.add(value.get());
    }
    // Whether NULL NOT IN () holds depends on a setting of Spark's.
    return list.isEmpty() && negated
        ? Translation.UNKNOWN
        : exactly(Filter.in(column.get().name(), values), negated);
  }

  private Translation nullSafeEqual(Expression left, Expression right, boolean negated) {
    if (!(right instanceof Literal<?> literal)) {
      return left instanceof Literal<?> ? nullSafeEqual(right, left, negated) : Translation.UNKNOWN;
    }
    return literal.value() == null
        ? isNull(left, negated)
        : join(
            List.of(isNull(left, !negated), compare(left, Filter.Comparison.EQUAL, right, negated)),
            !negated);
  }

  private Translation startsWith(Expression subject, Expression prefix, boolean negated) {
    Optional<Column> column = flatColumn(subject);
    return column.isPresent() && valueFor(column.get(), prefix).orElse(null) instanceof String text
        ? exactly(Filter.startsWith(column.get().name(), text), negated)
        : Translation.UNKNOWN;
  }

  /** A literal's value, if it has the column's type. Bytes that are not UTF-8 have no String. */
  private static Optional<Object> valueFor(Column column, Expression expression) {
    if (expression instanceof Literal<?> literal
        && literal.dataType().equals(SparkTypes.inRows(column.type()))
        && !(literal.value() instanceof UTF8String text && !text.isValid())) {
      return Optional.ofNullable(SparkValues.fromSpark(column.type(), literal.value()));
    }
    return Optional.empty();
  }

  private static Filter.Comparison mirrored(Filter.Comparison comparison) {
    return switch (comparison) {
      case LESS -> Filter.Comparison.GREATER;
      case LESS_OR_EQUAL -> Filter.Comparison.GREATER_OR_EQUAL;
      case EQUAL -> Filter.Comparison.EQUAL;
      case GREATER_OR_EQUAL -> Filter.Comparison.LESS_OR_EQUAL;
      case GREATER -> Filter.Comparison.LESS;
    };
  }

  private static Filter.Comparison opposite(Filter.Comparison comparison) {
    return switch (comparison) {
      case LESS -> Filter.Comparison.GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> Filter.Comparison.GREATER;
      case GREATER_OR_EQUAL -> Filter.Comparison.LESS;
      case GREATER -> Filter.Comparison.LESS_OR_EQUAL;
      case EQUAL -> throw new IllegalArgumentException("Inequality is not one comparison");
    };
  }
}
