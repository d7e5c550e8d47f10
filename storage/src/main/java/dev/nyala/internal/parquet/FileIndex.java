package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.Physical;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** What a file's tail says, parsed as far as it has been needed. Thread-safe. */
final class FileIndex {
  /**
   * A top-level column of the file.
   *
   * @param firstLeaf the index of its first chunk in each row group
   */
  record Stored(boolean nullable, int firstLeaf, List<Physical> leaves) {}

  private static final int BYTES_PER_PARSED_CHUNK = 1200;

  private final Object token = new Object();
  private final Tail tail;
  private final Map<Integer, Stored> columns = new HashMap<>();
  private final AtomicReferenceArray<@Nullable LeafPages> pages;
  private final Map<Long, PageBounds> bounds = new ConcurrentHashMap<>();

  FileIndex(Tail tail) {
    this.tail = tail;
    Iterator<SchemaElement> elements = tail.footer().schema.iterator();
    int leafCount = 0;
    for (int left = elements.next().num_children; left > 0; left--) {
      SchemaElement column = elements.next();
      List<Physical> leaves = new ArrayList<>();
      collectLeaves(column, elements, leaves);
      columns.put(
          column.field_id,
          new Stored(column.repetition_type == FieldRepetitionType.OPTIONAL, leafCount, leaves));
      leafCount += leaves.size();
    }
    this.pages = new AtomicReferenceArray<>(leafCount);
  }

  private static void collectLeaves(
      SchemaElement element, Iterator<SchemaElement> following, List<Physical> leaves) {
    if (element.isSetType()) {
      leaves.add(Physical.of(element.type));
    }
    for (int i = 0; i < element.num_children; i++) {
      collectLeaves(following.next(), following, leaves);
    }
  }

  Tail tail() {
    return tail;
  }

  /** Stands for this object in cache keys, without keeping it in memory. */
  Object token() {
    return token;
  }

  int leafCount() {
    return pages.length();
  }

  @Nullable Stored column(int id) {
    return columns.get(id);
  }

  LeafPages pages(int leaf) {
    LeafPages known = pages.get(leaf);
    if (known == null) {
      known = LeafPages.parse(tail, leaf);
      pages.set(leaf, known);
    }
    return known;
  }

  /** The bounds of a flat column's pages, as values of the type that it is read as. */
  PageBounds bounds(Stored column, Physical readAs) {
    Physical stored = column.leaves().get(0);
    boolean widened = Widening.isNeeded(stored, readAs);
    return bounds.computeIfAbsent(
        2L * column.firstLeaf() + (widened ? 1 : 0),
        key -> PageBounds.parse(tail, column.firstLeaf(), stored, widened));
  }

  /** About the memory that this takes once every index has been parsed. */
  long memoryBytes() {
    long chunks = (long) leafCount() * tail.footer().row_groups.size();
    return 3L * tail.bytes().length
        + tail.keyIndex().keys().byteSize()
        + BYTES_PER_PARSED_CHUNK * (chunks + 1);
  }
}
