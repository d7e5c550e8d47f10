package dev.nyala.backup.kudu;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.IntStream;

/**
 * Tells the rows of ranges that still exist from those of ranges that were dropped later.
 *
 * @param ranges whether each range survives, by its encoded lower bound
 */
record Survivors(List<Column> rangeColumns, NavigableMap<Bytes, Boolean> ranges)
    implements Serializable {
  static final Survivors ALL = new Survivors(List.of(), Collections.emptyNavigableMap());

  boolean allSurvive() {
    return !ranges.containsValue(false);
  }

  /** Whether the range that holds this encoded value of the range columns survives. */
  boolean survives(Bytes rangeKey) {
    Map.Entry<Bytes, Boolean> range = ranges.floorEntry(rangeKey);
    return range == null || range.getValue();
  }

  /** The surviving rows of a batch of these columns. */
  int[] rowsOf(Batch batch, List<Column> columns) {
    BytesVector keys = new BytesVector(batch.size());
    new KeyCodec(rangeColumns).encode(batch.select(Columns.places(rangeColumns, columns)), keys);
    return IntStream.range(0, batch.size()).filter(row -> survives(keys.get(row))).toArray();
  }
}
