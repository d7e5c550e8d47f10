package dev.nyala.internal.write;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a staged row sets, and what follows from that. Rows that set the same columns
 * share one.
 *
 * @param set by place in the schema; not to be changed
 * @param isWhole whether it sets every column
 * @param setsValue whether it sets a column outside the key
 * @param immutable an immutable column that it sets
 * @param missing a column that a new row cannot do without, and that it does not set
 * @param readsAsNew whether a file without the other columns reads as a new row should
 * @param mutable the same less the immutable columns, if there are any
 */
record Fields(
    BitSet set,
    boolean isWhole,
    boolean setsValue,
    @Nullable Column immutable,
    @Nullable Column missing,
    boolean readsAsNew,
    @Nullable Fields mutable) {

  static Fields of(Schema schema, BitSet set) {
    BitSet mutable = (BitSet) set.clone();
    boolean setsValue = false;
    boolean readsAsNew = true;
    Column immutable = null;
    Column missing = null;
    for (int place = 0; place < schema.columns().size(); place++) {
      Column column = schema.columns().get(place);
      if (!set.get(place)) {
        missing = column.nullable() || column.defaultValue() != null ? missing : column;
        readsAsNew &= Objects.equals(column.defaultValue(), column.initialDefault());
      } else if (!schema.isKey(column)) {
        setsValue = true;
        immutable = column.immutable() ? column : immutable;
        mutable.set(place, !column.immutable());
      }
    }
    return new Fields(
        set,
        set.cardinality() == schema.columns().size(),
        setsValue,
        immutable,
        missing,
        readsAsNew,
        immutable == null ? null : of(schema, mutable));
  }

  /** Whether it sets every column that the other does. */
  boolean covers(Fields other) {
    return isWhole || set.equals(other.set) || other.set.stream().allMatch(set::get);
  }

  /** Finds the fields of one source's rows. Not thread-safe. */
  static final class Finder {
    private static final int MAX_CACHED = 4096;

    private final Schema schema;
    private final int[] places;
    private final Fields all;
    private final Map<Bytes, Fields> byAbsent = new HashMap<>();

    Finder(Schema schema, Source source) {
      this.schema = schema;
      List<Integer> ids = schema.columns().stream().map(Column::id).toList();
      this.places = source.columnIds().stream().mapToInt(ids::indexOf).toArray();
      this.all = without(given -> false);
    }

    /** Those of a row that leaves nothing out. */
    Fields all() {
      return all;
    }

    Fields of(BytesVector absent, int row) {
      if (absent.length(row) == 0) {
        return all;
      }
      if (byAbsent.size() == MAX_CACHED) {
        byAbsent.clear();
      }
      return byAbsent.computeIfAbsent(
          absent.get(row), bits -> without(given -> RowChecks.isSet(absent, row, given)));
    }

    private Fields without(IntPredicate isAbsent) {
      BitSet set = new BitSet();
      IntStream.range(0, places.length)
          .filter(given -> places[given] >= 0 && !isAbsent.test(given))
          .forEach(given -> set.set(places[given]));
      return Fields.of(schema, set);
    }
  }
}
