package dev.nyala.internal.partition;

import dev.nyala.internal.definition.HashLevel;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the slots of rows. It numbers the slots that it meets, from 0. Not thread-safe. */
public final class Router {
  /** The slot of a row that no range covers. */
  public static final int UNCOVERED = -1;

  /** A range that a row has fallen into. */
  private static final class Met {
    final Range range;
    final Hashing hashing;
    final Map<Integer, Integer> manySlots = new HashMap<>();
    final int[] slots;

    Met(Range range, Hashing hashing) {
      this.range = range;
      this.hashing = hashing;
      this.slots = new int[Math.min(range.tabletCount(), 1024)];
      Arrays.fill(slots, UNCOVERED);
    }
  }

  /** Some columns of the key, encoded. */
  private final class Projection {
    final KeyCodec codec;
    final int[] places;
    final BytesVector encoded = new BytesVector(0);

    Projection(List<Column> columns) {
      codec = new KeyCodec(columns);
      places =
          columns.stream()
              .mapToInt(column -> shape.schema().keyIds().indexOf(column.id()))
              .toArray();
    }

    BytesVector of(Batch keys) {
      return codec.keysOf(keys.select(places), encoded);
    }
  }

  /** One list of hash levels, and the current batch's tablets under it. */
  private final class Hashing {
    final List<HashLevel> levels;
    final List<Projection> projections;
    int[] tablets = new int[0];
    long batchNumber = -1;

    Hashing(List<HashLevel> levels) {
      this.levels = levels;
      this.projections =
          levels.stream().map(level -> new Projection(level.columns(shape.schema()))).toList();
    }

    void hash(Batch keys) {
      tablets = new int[keys.size()];
      for (int i = 0; i < levels.size(); i++) {
        HashLevel level = levels.get(i);
        BytesVector encoded = projections.get(i).of(keys);
        for (int row = 0; row < tablets.length; row++) {
          tablets[row] =
              tablets[row] * level.buckets()
                  + Buckets.of(level, encoded.data(), encoded.start(row), encoded.length(row));
        }
      }
    }
  }

  private final TableShape shape;
  private final Function<Bytes, Optional<Range>> newRange;
  private final Projection rangeKey;
  private final Map<List<HashLevel>, Hashing> hashings = new HashMap<>();

  /** In key order. A layout may have thousands of ranges of which a write meets few. */
  private final List<Met> met = new ArrayList<>();

  private final List<Slot> slots = new ArrayList<>();
  private long batchNumber;

  /** Routes to the layout's ranges only. */
  public Router(TableShape shape) {
    this(shape, key -> Optional.empty());
  }

  /** Asks the function for the range of a key that the layout does not cover. */
  public Router(TableShape shape, Function<Bytes, Optional<Range>> newRange) {
    this.shape = shape;
    this.newRange = newRange;
    this.rangeKey = new Projection(shape.definition().rangeColumns());
  }

  /** The slot number of each row of a batch that has the key columns, in key order. */
  public int[] route(Batch keys) {
    batchNumber++;
    BytesVector rangeKeys = rangeKey.of(keys);
    int[] numbers = new int[keys.size()];
    Met range = null;
    for (int row = 0; row < numbers.length; row++) {
      if (range == null
          || !range.range.contains(rangeKeys.data(), rangeKeys.start(row), rangeKeys.length(row))) {
        range = find(rangeKeys, row);
      }
      if (range == null) {
        numbers[row] = UNCOVERED;
        continue;
      }
      if (range.hashing.batchNumber != batchNumber) {
        range.hashing.hash(keys);
        range.hashing.batchNumber = batchNumber;
      }
      numbers[row] = number(range, range.hashing.tablets[row]);
    }
    return numbers;
  }

  /** The slots met so far, by number. */
  public List<Slot> slots() {
    return Collections.unmodifiableList(slots);
  }

  private @Nullable Met find(BytesVector keys, int row) {
    int low = 0;
    int high = met.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (met.get(middle).range.lower().compareTo(keys.data(), keys.start(row), keys.length(row))
          <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low > 0
        && met.get(low - 1).range.contains(keys.data(), keys.start(row), keys.length(row))) {
      return met.get(low - 1);
    }
    Bytes key = keys.get(row);
    Optional<Range> range =
        shape.layout().covering(key).map(Layout.Entry::range).or(() -> newRange.apply(key));
    if (range.isEmpty()) {
      return null;
    }
    met.add(low, new Met(range.get(), hashings.computeIfAbsent(range.get().hash(), Hashing::new)));
    return met.get(low);
  }

  private int number(Met range, int bucket) {
    if (bucket >= range.slots.length) {
      return range.manySlots.computeIfAbsent(bucket, unnumbered -> add(range, bucket));
    }
    if (range.slots[bucket] == UNCOVERED) {
      range.slots[bucket] = add(range, bucket);
    }
    return range.slots[bucket];
  }

  private int add(Met range, int bucket) {
    slots.add(new Slot(range.range, bucket));
    return slots.size() - 1;
  }
}
