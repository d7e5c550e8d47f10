package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one vector of a column maps to Parquet's levels. A map is a list of required structs.
 *
 * @param repetition the number of lists around this vector
 * @param slotLevel the definition level from which this vector has a row, null or not
 * @param valueLevel the definition level from which that row is not null
 * @param children a list's elements or a struct's fields; none for a leaf
 * @param physical a leaf's type
 */
record Shape(
    int repetition,
    int slotLevel,
    int valueLevel,
    boolean isList,
    List<Shape> children,
    @Nullable Physical physical) {

  static Shape of(ColumnType type, boolean nullable) {
    return of(type, 0, 0, nullable ? 1 : 0);
  }

  private static Shape of(ColumnType type, int repetition, int slot, int value) {
    if (type instanceof ColumnType.ArrayOf array) {
      Shape element = of(array.element(), repetition + 1, value + 1, value + 2);
      return new Shape(repetition, slot, value, true, List.of(element), null);
    }
    if (type instanceof ColumnType.MapOf map) {
      List<Shape> fields =
          List.of(
              of(map.key(), repetition + 1, value + 1, value + 1),
              of(map.value(), repetition + 1, value + 1, value + 2));
      Shape entry = new Shape(repetition + 1, value + 1, value + 1, false, fields, null);
      return new Shape(repetition, slot, value, true, List.of(entry), null);
    }
    if (type instanceof ColumnType.StructOf struct) {
      List<Shape> fields =
          struct.fields().stream()
              .map(field -> of(field.type(), repetition, slot, value + 1))
              .toList();
      return new Shape(repetition, slot, value, false, fields, null);
    }
    return new Shape(repetition, slot, value, false, List.of(), ParquetSchema.physical(type));
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  Physical leafType() {
    return Objects.requireNonNull(physical);
  }

  /** The leaves at or below this shape, in the order of their chunks. */
  List<Shape> leaves() {
    return isLeaf()
        ? List.of(this)
        : children.stream().flatMap(child -> child.leaves().stream()).toList();
  }

  /** The part of a vector of this shape that a child describes. */
  Vector child(Vector vector, int child) {
    return isList ? ((ListVector) vector).elements() : ((StructVector) vector).field(child);
  }
}
