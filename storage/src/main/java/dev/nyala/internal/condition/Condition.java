package dev.nyala.internal.condition;

import dev.nyala.filter.Filter;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** A filter bound to columns. It has no negation and no third truth value left. */
public sealed interface Condition extends Serializable {
  Condition TRUE = new All(List.of());
  Condition FALSE = new Any(List.of());

  /** Tests of one column that stand side by side become one. */
  static Condition bind(Filter filter, Schema schema) {
    return new Binder(schema).bind(filter, false);
  }

  /** Keeps those of the first {@code count} ascending rows that pass, in place, and counts them. */
  int retain(Function<Column, Vector> vectors, int[] rows, int count);

  /** Passes exactly the rows that this does not. */
  Condition complement();

  /** Passes rows whose value in the column is in the set. */
  record Test(Column column, ValueSet values) implements Condition {
    @Override
    public Condition complement() {
      return new Test(column, values.complement(!values.hasNull()));
    }

    @Override
    public int retain(Function<Column, Vector> vectors, int[] rows, int count) {
      return count == 0 ? 0 : values.retain(vectors.apply(column), rows, count);
    }
  }

  /** Passes rows that pass every part. */
  record All(List<Condition> parts) implements Condition {
    @Override
    public Condition complement() {
      return new Any(parts.stream().map(Condition::complement).toList());
    }

    @Override
    public int retain(Function<Column, Vector> vectors, int[] rows, int count) {
      for (Condition part : parts) {
        count = part.retain(vectors, rows, count);
      }
      return count;
    }
  }

  /** Passes rows that pass some part. */
  record Any(List<Condition> parts) implements Condition {
    @Override
    public Condition complement() {
      return new All(parts.stream().map(Condition::complement).toList());
    }

    @Override
    public int retain(Function<Column, Vector> vectors, int[] rows, int count) {
      boolean[] passed = new boolean[count == 0 ? 0 : rows[count - 1] + 1];
      int[] tried = new int[count];
      for (Condition part : parts) {
        System.arraycopy(rows, 0, tried, 0, count);
        for (int i = part.retain(vectors, tried, count) - 1; i >= 0; i--) {
          passed[tried[i]] = true;
        }
      }
      int kept = 0;
      for (int i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += passed[rows[i]] ? 1 : 0;
      }
      return kept;
    }
  }
}
