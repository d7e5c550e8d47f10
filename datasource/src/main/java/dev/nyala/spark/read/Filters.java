package dev.nyala.spark.read;

import dev.nyala.filter.Filter;
import dev.nyala.schema.Column;
import java.util.List;

/** What can be told of a filter from its form. */
final class Filters {
  private Filters() {}

  static boolean passesAll(Filter filter) {
    return filter instanceof Filter.And and
        ? and.parts().stream().allMatch(Filters::passesAll)
        : filter instanceof Filter.Or or && or.parts().stream().anyMatch(Filters::passesAll);
  }

  /** Whether every way to pass the filter takes a test of one of these columns' values. */
  static boolean restricts(Filter filter, List<Column> columns) {
    if (filter instanceof Filter.And and) {
      return and.parts().stream().anyMatch(part -> restricts(part, columns));
    } else if (filter instanceof Filter.Or or) {
      return or.parts().stream().allMatch(part -> restricts(part, columns));
    } else if (filter instanceof Filter.Not not) {
      return restricts(not.operand(), columns);
    }
    String name = "";
    if (filter instanceof Filter.Compare compare) {
      name = compare.column();
    } else if (filter instanceof Filter.In in) {
      name = in.column();
    } else if (filter instanceof Filter.StartsWith startsWith) {
      name = startsWith.column();
    }
    return columns.stream().map(Column::name).anyMatch(name::equalsIgnoreCase);
  }
}
