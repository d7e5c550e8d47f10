package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.ValueSet;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column that the file holds. */
final class StoredCursor implements ColumnCursor {
  private final ReadSession session;
  private final ColumnType type;
  private final FileIndex.Stored stored;
  private final Shape shape;
  private final LeafPages pages;
  private final List<LeafReader> leaves = new ArrayList<>();
  private @Nullable PageBounds bounds;
  private @Nullable Vector assembled;
  private @Nullable Page current;
  private int lastPage;

  StoredCursor(ReadSession session, ColumnType type, FileIndex.Stored stored, Shape shape) {
    this.session = session;
    this.type = type;
    this.stored = stored;
    this.shape = shape;
    this.pages = session.index().pages(stored.firstLeaf());
  }

  /** The position of a page's first row. */
  int pageStart(int page) {
    return pages.firstRows()[page];
  }

  int pageOf(int position) {
    lastPage = pages.pageOf(position, lastPage);
    return lastPage;
  }

  @Override
  public int pageEnd(int position) {
    return pageStart(pageOf(position) + 1);
  }

  @Override
  public Page page(int position, Wanted wanted) {
    Page page = current;
    if (page == null || !page.holds(position)) {
      int number = pageOf(position);
      current = null;
      page =
          session.isCaching()
              ? session.cached(
                  pages.offsets()[number], shape.physical(), () -> readDetached(number, wanted))
              : read(number, wanted);
      current = page;
    }
    return page;
  }

  @Override
  public Verdict judge(int position, ValueSet values) {
    if (!shape.isLeaf()) {
      return Verdict.SOME;
    }
    if (bounds == null) {
      bounds = session.index().bounds(stored, shape.leafType());
    }
    return bounds.judge(pageOf(position), values);
  }

  private Page readDetached(int number, Wanted wanted) {
    Page page = read(number, wanted);
    assembled = null;
    leaves.forEach(LeafReader::detach);
    return page;
  }

  private Page read(int number, Wanted wanted) {
    if (leaves.isEmpty()) {
      for (Shape leaf : shape.leaves()) {
        int i = leaves.size();
        leaves.add(
            new LeafReader(
                session, stored.firstLeaf() + i, leaf, stored.leaves().get(i), !shape.isLeaf()));
      }
    }
    if (shape.isLeaf()) {
      return leaves.get(0).read(number, wanted);
    }
    Vector rows =
        assembled != null ? assembled : Vector.of(type, pageStart(number + 1) - pageStart(number));
    assembled = rows;
    rows.clear();
    Assembler.assemble(shape, leaves.iterator(), number, wanted, rows);
    return new Page(pageStart(number), pageStart(number + 1), rows, null, false);
  }
}
