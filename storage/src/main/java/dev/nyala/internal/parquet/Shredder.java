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

  /** The row of an entry that met a null or an empty list on the way down. */
  private static final int ENDED = -1;

  private final Vector longs = new LongVector(0);
  private final Vector bytes = new BytesVector(0);
  private Levels levels = new Levels();
  private Levels spareLevels = new Levels();

  /** For each entry of the levels, its row in the vector that has been reached. */
  private int[] rows = new int[0];

  private int[] spareRows = new int[0];

  /** The levels of the last call. */
  Levels levels() {
    return levels;
  }

  /** The leaf's non-null values in these rows of a column; valid until the next call. */
  Vector shred(Route route, Vector column, int from, int to) {
    reserve(to - from);
    for (int i = 0; i < to - from; i++) {
      rows[i] = from + i;
    }
    Arrays.fill(levels.repetitions, 0, to - from, 0);
    Arrays.fill(levels.definitions, 0, to - from, 0);
    Vector vector = column;
    for (int depth = 0; depth < route.turns().size(); depth++) {
      Shape shape = route.shapes().get(depth);
      enter(shape, vector);
      if (vector instanceof ListVector list) {
        spread(shape, list);
      }
      vector = shape.child(vector, route.turns().get(depth));
    }
    enter(route.leaf(), vector);
    int count = 0;
    for (int i = 0; i < levels.count; i++) {
      int row = rows[i];
      rows[count] = row;
      count += row == ENDED ? 0 : 1;
    }
    Vector values = vector instanceof BytesVector ? bytes : longs;
    values.clear();
    values.appendRows(vector, rows, 0, count);
    return values;
  }

  /** Ends the entries that are null in this vector, and raises the others to its level. */
  private void enter(Shape shape, Vector vector) {
    int[] definitions = levels.definitions;
    int level = shape.valueLevel();
    boolean lacksLevel = false;
    for (int i = 0; i < levels.count; i++) {
      int row = rows[i];
      if (row != ENDED) {
        boolean isNull = vector.isNull(row);
        lacksLevel |= definitions[i] == level && isNull;
        definitions[i] = isNull ? definitions[i] : level;
        rows[i] = isNull ? ENDED : row;
      }
    }
    if (lacksLevel) {
      throw new IllegalArgumentException("A NOT NULL column or a map's key holds a null");
    }
  }

  /** Replaces each entry by one for each element of its list. */
  private void spread(Shape shape, ListVector list) {
    Levels outer = levels;
    int[] outerRows = rows;
    int count = 0;
    for (int i = 0; i < outer.count; i++) {
      count += outerRows[i] == ENDED ? 1 : Math.max(1, list.length(outerRows[i]));
    }
    levels = spareLevels;
    rows = spareRows;
    spareLevels = outer;
    spareRows = outerRows;
    reserve(count);
    Arrays.fill(levels.repetitions, 0, count, shape.repetition() + 1);
    Arrays.fill(levels.definitions, 0, count, shape.valueLevel() + 1);
    for (int i = 0, at = 0; i < outer.count; i++) {
      int length = outerRows[i] == ENDED ? 0 : list.length(outerRows[i]);
      levels.repetitions[at] = outer.repetitions[i];
      if (length == 0) {
        levels.definitions[at] = outer.definitions[i];
        rows[at++] = ENDED;
      }
      for (int element = 0; element < length; element++) {
        rows[at++] = list.start(outerRows[i]) + element;
      }
    }
  }

  private void reserve(int count) {
    levels.resize(count);
    if (count > rows.length) {
      rows = new int[Math.max(count, 2 * rows.length)];
    }
  }
}
