package dev.nyala.internal.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.AutoRanges;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.partition.Router;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import dev.nyala.schema.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks, routes and sorts one task's rows. Refused rows are counted, and fail the commit rather
 * than the task, so that the error can speak of all of them. Not thread-safe.
 */
public final class Stager implements AutoCloseable {
  private final StagePlan plan;
  private final int partition;
  private final RowChecks checks;
  private final Router router;
  private final RunWriter runs;
  private final @Nullable BadRows badRows;
  private final Tally tally = new Tally();
  private final int[] keyPlaces;
  private final Optional<AutoRanges> autoRanges;
  private final Optional<Bytes> retentionCutoff;
  private final BitSet refusedInBatch = new BitSet();
  private int newRanges;

  Stager(StagePlan plan, int partition, boolean isLocal) {
    TableDefinition table = plan.shape.definition();
    List<Column> stored = plan.format.stored();
    this.plan = plan;
    this.partition = partition;
    this.keyPlaces = IntStream.range(0, plan.format.keySize()).toArray();
    this.autoRanges = table.autoRanges();
    this.retentionCutoff = table.retentionCutoff(plan.now);
    this.checks = new RowChecks(plan, this::refuse);
    this.router = new Router(plan.shape, this::newRange);
    this.badRows =
        plan.keepsBadRows ? new BadRows(plan.destination, plan.input.columns(), stored) : null;
    this.runs =
        new RunWriter(
            plan.destination,
            table.schema(),
            stored,
            isLocal ? RunWriter.Few.KEEP_IN_MEMORY : RunWriter.Few.SPILL);
  }

  /** Copies the batch, which holds what {@link Write#columns} says. */
  public void add(Batch batch) {
    refusedInBatch.clear();
    route(checks.stage(batch));
  }

  /** Takes rows that have been staged before. */
  void addStaged(Batch staged) {
    refusedInBatch.clear();
    route(staged);
  }

  private void route(Batch staged) {
    int[] slots = router.route(withoutRefusedKeys(staged.select(keyPlaces)));
    if (!refusedInBatch.isEmpty()) {
      slots = spread(slots, staged.size());
    }
    for (int row = 0; row < slots.length; row++) {
      if (slots[row] != Router.UNCOVERED
          && retentionCutoff.isPresent()
          && !router.slots().get(slots[row]).range().endsAfter(retentionCutoff.get())
          && !checks.operation(staged, row).isDelete()) {
        // Its range is about to be dropped, and would take the row along.
        slots[row] = Router.UNCOVERED;
        refuse(staged, row, Refusal.EXPIRED, "");
      } else if (slots[row] == Router.UNCOVERED
          && autoRanges.isPresent()
          && !refusedInBatch.get(row)
          && checks.operation(staged, row) == Operation.DELETE_IGNORE) {
        // Retention has dropped the row already.
        tally.skipped++;
      } else if (slots[row] == Router.UNCOVERED) {
        refuse(staged, row, autoRanges.isPresent() ? Refusal.EXPIRED : Refusal.UNCOVERED, "");
      }
    }
    // Once the write is sure to fail, rows are only counted.
    if (badRows != null || tally.refused() == 0) {
      runs.add(staged, slots, router.slots());
    }
  }

  /** A refused row must not bring a range into being. */
  private Batch withoutRefusedKeys(Batch keys) {
    if (refusedInBatch.isEmpty()) {
      return keys;
    }
    int[] kept = IntStream.range(0, keys.size()).filter(row -> !refusedInBatch.get(row)).toArray();
    Batch accepted = Batch.of(plan.format.keyColumns(), kept.length);
    accepted.appendRows(keys, kept, 0, kept.length);
    return accepted;
  }

  private int[] spread(int[] slotsOfAccepted, int rows) {
    int[] slots = new int[rows];
    for (int row = 0, next = 0; row < rows; row++) {
      slots[row] = refusedInBatch.get(row) ? Router.UNCOVERED : slotsOfAccepted[next++];
    }
    return slots;
  }

  private Optional<Range> newRange(Bytes key) {
    Optional<Range> range =
        autoRanges
            .map(rule -> rule.fitting(key, plan.shape.layout()))
            .filter(made -> retentionCutoff.map(made::endsAfter).orElse(true));
    if (range.isPresent()) {
      checkNewRanges(plan.table, plan.shape.definition(), ++newRanges);
    }
    return range;
  }

  static void checkNewRanges(TableName name, TableDefinition table, int count) {
    if (count > table.maxNewRanges()) {
      throw new InvalidInputException(
          ("Nothing was written to table '%s': the rows need more than %d new ranges on column '%s'."
                  + " Check that column's values, choose wider ranges, or raise the property max_new_ranges.")
              .formatted(name, table.maxNewRanges(), table.rangeColumns().get(0).name()));
    }
  }

  private void refuse(Batch staged, int row, Refusal reason, String detail) {
    if (refusedInBatch.get(row)) {
      return;
    }
    refusedInBatch.set(row);
    List<Column> key = plan.format.keyColumns();
    int shown = plan.shape.schema().declaredKeyColumns().size();
    tally.refuse(
        reason,
        () ->
            new KeyCodec(key)
                    .describeValues(
                        IntStream.range(0, shown)
                            .mapToObj(i -> Values.get(staged.vector(i), key.get(i).type(), row))
                            .toList())
                + detail);
    if (badRows != null) {
      badRows.add(staged, row, checks.operation(staged, row), reason, detail);
    }
  }

  /** Makes what was staged durable, and hands it over to the commit. */
  public Staged finish() {
    List<String> files = new ArrayList<>();
    List<Run> finished = runs.finish(files);
    return new Staged(
        partition, finished, tally, badRows == null ? List.of() : badRows.finish(files), files);
  }

  /** Deletes the files, unless it was finished. */
  @Override
  public void close() {
    runs.close();
    if (badRows != null) {
      badRows.close();
    }
  }
}
