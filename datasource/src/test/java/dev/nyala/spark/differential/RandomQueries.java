package dev.nyala.spark.differential;

import static dev.nyala.spark.differential.RandomColumn.pick;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries of a table named {@code $}, of every shape that is pushed down and some that are not. */
record RandomQueries(Random random, List<RandomColumn> key, List<RandomColumn> columns) {
  String next() {
    String where = random.nextInt(5) == 0 ? "" : " WHERE " + condition(2);
    RandomColumn column = pick(random, columns);
    return switch (random.nextInt(10)) {
      case 0, 1 -> "SELECT * FROM $" + where;
      case 2 ->
          "SELECT * FROM $ WHERE "
              + key.stream().map(this::in).collect(Collectors.joining(" AND "));
      case 3 ->
          "SELECT * FROM $%s ORDER BY %s LIMIT %d"
              .formatted(where, names(key), 1 + random.nextInt(5));
      case 4 ->
          "SELECT count(*) FROM (SELECT %s FROM $%s LIMIT %d)"
              .formatted(column.name(), where, 1 + random.nextInt(30));
      case 5 -> "SELECT %s, %s FROM $%s".formatted(aggregate(), aggregate(), where);
      case 6, 7 ->
          "SELECT %s, %s, %s FROM $%s GROUP BY %1$s"
              .formatted(
                  names(List.of(column, pick(random, columns))), aggregate(), aggregate(), where);
      case 8 -> "SELECT DISTINCT %s FROM $%s".formatted(column.name(), where);
      default ->
          "SELECT a.* FROM $ a JOIN (SELECT %s AS j FROM $%s) b ON a.%1$s = b.j"
              .formatted(column.name(), where);
    };
  }

  static String names(List<RandomColumn> columns) {
    return columns.stream().map(RandomColumn::name).collect(Collectors.joining(", "));
  }

  String condition(int depth) {
    return switch (depth == 0 ? 3 : random.nextInt(6)) {
      case 0 -> "(%s AND %s)".formatted(condition(depth - 1), condition(depth - 1));
      case 1 -> "(%s OR %s)".formatted(condition(depth - 1), condition(depth - 1));
      case 2 -> "NOT (%s)".formatted(condition(depth - 1));
      default -> test(pick(random, random.nextBoolean() ? key : columns));
    };
  }

  private String test(RandomColumn column) {
    String name = column.name();
    String comparison = pick(random, List.of("=", "<>", "<", "<=", ">", ">=", "<=>"));
    return switch (random.nextInt(8)) {
      case 0 -> name + " IS NULL";
      case 1 -> in(column);
      case 2 -> "%s %s %s".formatted(column.valueOrNull(random), comparison, name);
      case 3 -> "CAST(%s AS STRING) = CAST(%s AS STRING)".formatted(name, column.value(random));
      case 4, 5 -> derived(column, comparison);
      default -> "%s %s %s".formatted(name, comparison, column.valueOrNull(random));
    };
  }

  private String derived(RandomColumn column, String comparison) {
    if (column.isTime()) {
      return "%s(%s) %s %1$s(%s)"
          .formatted(
              pick(random, List.of("year", "to_date")),
              column.name(),
              comparison,
              column.value(random));
    } else if (column.isText()) {
      return "startswith(%s, substring(%s, 1, %d))"
          .formatted(column.name(), column.value(random), random.nextInt(3));
    }
    return column.isNumber()
        ? "%s %s %s"
            .formatted(
                column.name(), comparison, pick(random, List.of("1.5", "0", "-1e0", "3000000000")))
        : in(column);
  }

  /** Spark turns a list of more than ten values into a set. */
  private String in(RandomColumn column) {
    return Stream.generate(() -> column.valueOrNull(random))
        .limit(pick(random, List.of(1, 2, 4, 20)))
        .collect(Collectors.joining(", ", column.name() + " IN (", ")"));
  }

  private String aggregate() {
    RandomColumn column = pick(random, columns);
    RandomColumn other = pick(random, columns);
    String term = column.name();
    if (column.isNumber()
        && other.isNumber()
        && column.isFloating() == other.isFloating()
        && random.nextBoolean()) {
      term +=
          pick(random, List.of(" + ", " - ", " * "))
              + pick(random, List.of(other.name(), "2", "(1 - " + other.name() + ")"));
    }
    // Spark's own sums of BIGINTs overflow, and its averages of them round, by the order of the
    // rows.
    boolean sums = column.isNumber() && !(column.type() + other.type()).contains("BIGINT");
    String function =
        pick(
            random,
            sums
                ? List.of("sum", "sum", "avg", "min", "max", "count")
                : List.of("min", "max", "count"));
    return random.nextInt(8) == 0 ? "count(*)" : function + "(" + term + ")";
  }
}
