package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.ValueSet;
import dev.nyala.internal.parquet.encoding.ByteSource;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Vector;
import java.nio.ByteBuffer;
import java.util.BitSet;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What statistics say of each page of a flat column. A page without an entry in a column index
 * takes its chunk's statistics.
 *
 * @param mins null for a page whose values have no known bounds
 */
record PageBounds(Vector mins, Vector maxs, BitSet mayHaveNulls, BitSet mayHaveValues) {
  static PageBounds parse(Tail tail, int leaf, Physical physical, boolean widened) {
    PageBounds all =
        new PageBounds(physical.newVector(1), physical.newVector(1), new BitSet(), new BitSet());
    for (int group = 0; group < tail.footer().row_groups.size(); group++) {
      Chunk chunk = tail.chunk(group, leaf, true);
      ColumnIndex index = chunk.columnIndex();
      Statistics whole = chunk.statistics();
      for (int page = 0; page < chunk.pages().size(); page++) {
        boolean hasValues =
            index == null ? whole.null_count < chunk.values() : !index.null_pages.get(page);
        all.mayHaveValues.set(all.mins.size(), hasValues);
        all.mayHaveNulls.set(
            all.mins.size(), (index == null ? whole.null_count : index.null_counts.get(page)) > 0);
        append(
            physical,
            index == null || !hasValues ? whole.min_value : index.min_values.get(page),
            all.mins);
        append(
            physical,
            index == null || !hasValues ? whole.max_value : index.max_values.get(page),
            all.maxs);
      }
    }
    return widened
        ? new PageBounds(
            Widening.copyOf(all.mins),
            Widening.copyOf(all.maxs),
            all.mayHaveNulls,
            all.mayHaveValues)
        : all;
  }

  private static void append(Physical physical, @Nullable ByteBuffer bound, Vector into) {
    if (bound == null) {
      into.appendNull();
      return;
    }
    int start = bound.arrayOffset() + bound.position();
    if (into instanceof BytesVector bytes) {
      bytes.add(bound.array(), start, bound.remaining());
    } else {
      physical.readPlain(new ByteSource(bound.array(), start), 1, into);
    }
  }

  /** How many of a page's rows can have one of these values. */
  Verdict judge(int page, ValueSet values) {
    boolean any = false;
    boolean all = true;
    if (mayHaveNulls.get(page)) {
      any = values.hasNull();
      all = values.hasNull();
    }
    if (mayHaveValues.get(page)) {
      if (mins.isNull(page)) {
        return Verdict.SOME;
      }
      any |= values.mayContain(mins, maxs, page);
      all &= any && values.containsAll(mins, maxs, page);
    }
    if (!any) {
      return Verdict.NONE;
    }
    return all ? Verdict.ALL : Verdict.SOME;
  }
}
