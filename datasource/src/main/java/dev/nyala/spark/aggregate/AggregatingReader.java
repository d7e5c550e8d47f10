package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aggregates rows until its groups fill their memory, hands those over, and starts again. */
final class AggregatingReader implements BatchReader {
  private static final long MAX_BYTES = 32 << 20;

  /** About what a group takes for each of its columns and measures, with room to grow. */
  private static final int STATE_BYTES = 32;

  private static final int OUTPUT_ROWS = 4096;

  private final BatchReader rows;
  private final List<Term.Input> groupBy;
  private final List<Measure> measures;
  private final Evaluator evaluator = new Evaluator();
  private final Batch output;
  private List<Accumulator> accumulators = List.of();
  private Batch keys = new Batch(new Vector[0], 0);
  private int nextGroup;
  private boolean exhausted;

  AggregatingReader(
      BatchReader rows, List<Term.Input> groupBy, List<Measure> measures, List<Column> output) {
    this.rows = rows;
    this.groupBy = groupBy;
    this.measures = measures;
    this.output = Batch.of(output, 0);
  }

  @Override
  public @Nullable Batch next() {
    if (nextGroup == keys.size() && !exhausted) {
      accumulate();
    }
    output.clear();
    while (nextGroup < keys.size() && output.size() < OUTPUT_ROWS) {
      emitRow();
    }
    return output.size() == 0 ? null : output;
  }

  private void accumulate() {
    Groups groups = new Groups(groupBy);
    keys = groups.keys();
    nextGroup = 0;
    accumulators = measures.stream().map(Measure::newAccumulator).toList();
    int room = reserve(1);
    while (keys.byteSize() + (long) STATE_BYTES * output.width() * keys.size() < MAX_BYTES) {
      Batch batch = rows.next();
      if (batch == null) {
        exhausted = true;
        return;
      }
      evaluator.start(batch, groups.assign(batch));
      room = keys.size() > room ? reserve(2 * keys.size()) : room;

      for (int i = 0; i < measures.size(); i++) {
        accumulators.get(i).add(evaluator, evaluator.nonNull(measures.get(i).term()));
      }
    }
  }

  private int reserve(int groups) {
    accumulators.forEach(accumulator -> accumulator.reserve(groups));
    return groups;
  }

  private void emitRow() {
    for (int i = 0; i < keys.width(); i++) {
      output.vector(i).append(keys.vector(i), nextGroup);
    }
    boolean more = false;
    for (int i = 0; i < accumulators.size(); i++) {
      more |= accumulators.get(i).emit(nextGroup, output.vector(keys.width() + i));
    }
    output.setSize(output.size() + 1);
    nextGroup += more ? 0 : 1;
  }

  @Override
  public void close() {
    rows.close();
  }
}
