package dev.nyala.internal.parquet;

import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * The positions of a file that are not dead, in ascending ranges. It steps through the dead or the
 * live ones, whichever are fewer: a read of changes skips nearly all rows. Not thread-safe.
 */
final class LivePositions {
  private final boolean marksLive;
  private final PeekableIntIterator marks;

  LivePositions(RoaringBitmap dead, int rows) {
    marksLive = dead.getCardinality() > rows / 2;
    marks = (marksLive ? RoaringBitmap.flip(dead, 0L, rows) : dead).getIntIterator();
  }

  /** Puts the live positions of a range in the array, and returns their number. */
  int select(int start, int end, int[] into) {
    marks.advanceIfNeeded(start);
    int count = 0;
    for (int from = start; from < end; ) {
      int mark = marks.hasNext() && marks.peekNext() < end ? marks.next() : end;
      if (!marksLive) {
        for (int i = 0; i < mark - from; i++) {
          into[count + i] = from + i;
        }
        count += mark - from;
      } else if (mark < end) {
        into[count++] = mark;
      }
      from = mark + 1;
    }
    return count;
  }
}
