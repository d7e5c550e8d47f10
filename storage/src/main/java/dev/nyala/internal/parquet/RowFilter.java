package dev.nyala.internal.parquet;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.condition.ValueSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on the rows of one file. It is applied to a window of rows at a time, which lies
 * within one page of each of its columns. Not thread-safe.
 */
sealed interface RowFilter {
  /** What statistics say of the window that starts at a position. */
  Verdict judge(int position);

  /** The furthest that a window from this position may reach. */
  int windowEnd(int position);

  /** Keeps the matching ones of some ascending positions in a window, and returns their number. */
  int retain(int[] positions, int count, Wanted wanted);

  static RowFilter of(Condition condition, ReadSession session) {
    if (condition instanceof Condition.Test test) {
      return new Test(session.cursor(test.column()), test.values());
    }
    boolean needsAll = condition instanceof Condition.All;
    List<Condition> parts =
        needsAll ? ((Condition.All) condition).parts() : ((Condition.Any) condition).parts();
    return new Junction(needsAll, parts.stream().map(part -> of(part, session)).toList());
  }

  /** AND or OR. */
  record Junction(boolean needsAll, List<RowFilter> parts) implements RowFilter {
    @Override
    public Verdict judge(int position) {
      Verdict decisive = needsAll ? Verdict.NONE : Verdict.ALL;
      Verdict verdict = needsAll ? Verdict.ALL : Verdict.NONE;
      for (RowFilter part : parts) {
        Verdict next = part.judge(position);
        if (next == decisive) {
          return next;
        }
        verdict = next == Verdict.SOME ? next : verdict;
      }
      return verdict;
    }

    @Override
    public int windowEnd(int position) {
      int end = Integer.MAX_VALUE;
      for (RowFilter part : parts) {
        end = Math.min(end, part.windowEnd(position));
      }
      return end;
    }

    @Override
    public int retain(int[] positions, int count, Wanted wanted) {
      if (!needsAll) {
        return retainAny(positions, count, wanted);
      }
      int kept = count;
      for (int i = 0; i < parts.size() && kept > 0; i++) {
        kept = parts.get(i).retain(positions, kept, wanted);
      }
      return kept;
    }

    private int retainAny(int[] positions, int count, Wanted wanted) {
      int first = positions[0];
      boolean[] matched = new boolean[positions[count - 1] - first + 1];
      int[] candidates = new int[count];
      for (RowFilter part : parts) {
        int open = select(positions, count, matched, false, candidates);
        int kept = open == 0 ? 0 : part.retain(candidates, open, wanted);
        for (int i = 0; i < kept; i++) {
          matched[candidates[i] - first] = true;
        }
      }
      return select(positions, count, matched, true, positions);
    }

    private static int select(
        int[] positions, int count, boolean[] matched, boolean flag, int[] into) {
      int first = positions[0];
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int position = positions[i];
        into[kept] = position;
        kept += matched[position - first] == flag ? 1 : 0;
      }
      return kept;
    }
  }

  /** A column's value is one of a set. Coded pages are tested once per distinct value. */
  final class Test implements RowFilter {
    private final ColumnCursor cursor;
    private final ValueSet values;

    /** For each value of the tested page, 1 if it matches. */
    private byte[] matches = new byte[0];

    private int[] scratch = new int[0];
    private @Nullable Page tested;

    private Test(ColumnCursor cursor, ValueSet values) {
      this.cursor = cursor;
      this.values = values;
    }

    @Override
    public Verdict judge(int position) {
      return cursor.judge(position, values);
    }

    @Override
    public int windowEnd(int position) {
      return cursor.pageEnd(position);
    }

    @Override
    public int retain(int[] positions, int count, Wanted wanted) {
      Verdict verdict = judge(positions[0]);
      if (verdict != Verdict.SOME) {
        return verdict == Verdict.ALL ? count : 0;
      }
      Page page = cursor.page(positions[0], wanted);
      int first = page.firstRow();
      int[] codes = page.codes();
      if (codes == null) {
        shift(positions, count, -first);
        int kept = values.retain(page.values(), positions, count);
        shift(positions, kept, first);
        return kept;
      }
      byte[] matching = matchesOf(page);
      int kept = 0;
      for (int i = 0; i < count; i++) {
        int position = positions[i];
        positions[kept] = position;
        kept += matching[codes[position - first]];
      }
      return kept;
    }

    private byte[] matchesOf(Page page) {
      Page last = tested;
      if (last != null
          && last.values() == page.values()
          && (page.hasDictionary() || last.firstRow() == page.firstRow())) {
        return matches;
      }
      int count = page.values().size();
      if (scratch.length < count) {
        scratch = new int[count];
        matches = new byte[count];
      }
      for (int code = 0; code < count; code++) {
        scratch[code] = code;
        matches[code] = 0;
      }
      for (int i = values.retain(page.values(), scratch, count) - 1; i >= 0; i--) {
        matches[scratch[i]] = 1;
      }
      tested = page;
      return matches;
    }

    private static void shift(int[] positions, int count, int by) {
      for (int i = 0; i < count; i++) {
        positions[i] += by;
      }
    }
  }
}
