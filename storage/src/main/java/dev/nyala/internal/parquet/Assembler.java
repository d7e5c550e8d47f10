package dev.nyala.internal.parquet;

import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Vector;
import java.util.Iterator;

/** Puts a page of a nested column together from the pages of its leaves. */
final class Assembler {
  private Assembler() {}

  /**
   * Fills an empty vector, taking as many readers as the shape has leaves. Returns their first's
   * levels.
   */
  static Levels assemble(
      Shape shape, Iterator<LeafReader> leaves, int page, Wanted wanted, Vector into) {
    if (shape.isLeaf()) {
      LeafReader leaf = leaves.next();
      Page values = leaf.read(page, wanted);
      values.appendRange(values.firstRow(), values.firstRow() + leaf.slots(), into);
      return leaf.levels();
    }
    // Every leaf below a list or struct describes it in full, so the first will do.
    Levels levels = assemble(shape.children().get(0), leaves, page, wanted, shape.child(into, 0));
    for (int child = 1; child < shape.children().size(); child++) {
      assemble(shape.children().get(child), leaves, page, wanted, shape.child(into, child));
    }
    addRows(shape, levels, into);
    return levels;
  }

  private static void addRows(Shape shape, Levels levels, Vector into) {
    int[] repetitions = levels.repetitions;
    for (int i = 0; i < levels.count; ) {
      int definition = levels.definitions[i++];
      int length = definition > shape.valueLevel() ? 1 : 0;
      for (; i < levels.count && repetitions[i] > shape.repetition(); i++) {
        length += repetitions[i] == shape.repetition() + 1 ? 1 : 0;
      }
      if (definition < shape.slotLevel()) {
        continue;
      }
      if (into instanceof ListVector list) {
        list.addRow(length);
      } else {
        ((StructVector) into).addRows(1);
      }
      if (definition < shape.valueLevel()) {
        into.setNull(into.size() - 1);
      }
    }
  }
}
