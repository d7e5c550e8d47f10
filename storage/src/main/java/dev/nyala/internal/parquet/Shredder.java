package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Takes rows apart into the levels and the non-null values of one leaf. Not thread-safe. */
final class Shredder {
  /** The way from a column down to a leaf: each shape on it, and which of its children is next. */
  record Route(List<Shape> shapes, List<Integer> turns) {
    static List<Route> allOf(Shape shape) {
      if (shape.isLeaf()) {
        return List.of(new Route(List.of(shape), List.of()));
      }
      List<Route> routes = new ArrayList<>();
      for (int child = 0; child < shape.children().size(); child++) {
        for (Route rest : allOf(shape.children().get(child))) {
          routes.add(new Route(prepend(shape, rest.shapes), prepend(child, rest.turns)));
        }
      }
      return routes;
    }

    Shape leaf() {
      return shapes.get(turns.size());
    }

    private static <T> List<T> prepend(T first, List<T> rest) {
      return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
  }

  private final Levels levels = new Levels();
  private final Vector longs = new LongVector(0);
  private final Vector bytes = new BytesVector(0);
  private Shape[] shapes = new Shape[0];
  private Vector[] vectors = new Vector[0];
  private int[] valueRows = new int[0];
  private int valueCount;

  /** The levels of the last call. */
  Levels levels() {
    return levels;
  }

  /** The leaf's non-null values in these rows of a column; valid until the next call. */
  Vector shred(Route route, Vector column, int from, int to) {
    shapes = route.shapes().toArray(Shape[]::new);
    vectors = new Vector[shapes.length];
    vectors[0] = column;
    for (int depth = 1; depth < shapes.length; depth++) {
      vectors[depth] = shapes[depth - 1].child(vectors[depth - 1], route.turns().get(depth - 1));
    }
    Vector leaf = vectors[shapes.length - 1];
    levels.count = 0;
    valueCount = 0;
    if (shapes.length == 1 && shapes[0].valueLevel() == 1) {
      visitFlat(column, from, to);
    } else {
      for (int row = from; row < to; row++) {
        visit(0, row, 0, 0);
      }
    }
    Vector values = leaf instanceof BytesVector ? bytes : longs;
    values.clear();
    values.appendRows(leaf, valueRows, 0, valueCount);
    return values;
  }

  private void visitFlat(Vector column, int from, int to) {
    levels.reserve(to - from);
    reserveValues(to - from);
    int[] definitions = levels.definitions;
    int count = 0;
    for (int row = from; row < to; row++) {
      int defined = column.isNull(row) ? 0 : 1;
      definitions[row - from] = defined;
      valueRows[count] = row;
      count += defined;
    }
    levels.count = to - from;
    valueCount = count;
  }

  private void visit(int depth, int row, int repetition, int definition) {
    Shape shape = shapes[depth];
    if (vectors[depth].isNull(row)) {
      if (shape.valueLevel() == definition) {
        throw new IllegalArgumentException("A NOT NULL column or a map's key holds a null");
      }
      levels.add(repetition, definition);
    } else if (depth == shapes.length - 1) {
      levels.add(repetition, shape.valueLevel());
      reserveValues(valueCount + 1);
      valueRows[valueCount++] = row;
    } else if (vectors[depth] instanceof ListVector list) {
      if (list.length(row) == 0) {
        levels.add(repetition, shape.valueLevel());
      }
      for (int i = 0; i < list.length(row); i++) {
        visit(
            depth + 1,
            list.start(row) + i,
            i == 0 ? repetition : shape.repetition() + 1,
            shape.valueLevel() + 1);
      }
    } else {
      visit(depth + 1, row, repetition, shape.valueLevel());
    }
  }

  private void reserveValues(int count) {
    if (count > valueRows.length) {
      valueRows = Arrays.copyOf(valueRows, Math.max(count, 2 * valueRows.length));
    }
  }
}
