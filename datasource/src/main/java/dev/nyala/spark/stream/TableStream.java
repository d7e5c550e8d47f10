package dev.nyala.spark.stream;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.Changes;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.spark.read.BatchReaders;
import dev.nyala.spark.read.ChangePartition;
import dev.nyala.spark.read.ScanSource;
import dev.nyala.spark.session.Options;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadAllAvailable;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;

/** A table's rows, and then its net changes from each version read to a later one. */
public final class TableStream implements MicroBatchStream, SupportsTriggerAvailableNow {
  private static final Column INSERTED =
      HiddenColumns.constant(ChangePartition.CHANGE_TYPE, "insert");

  private final StoredTable table;
  private final long columnsVersion;
  private final List<Column> columns;
  private final StreamOptions options;
  private final StreamPins pins;
  private long lastVersion = Long.MAX_VALUE;

  /** The columns are those of the source's version, and stay the stream's while it runs. */
  public TableStream(ScanSource source, List<Column> columns, Options options, String checkpoint) {
    this.table = source.table();
    this.columnsVersion = source.snapshot().version();
    this.columns = List.copyOf(columns);
    this.options = StreamOptions.of(options);
    this.pins = new StreamPins(table, checkpoint);
    if (columns.contains(ScanSource.TABLET)) {
      throw new InvalidInputException(
          "A stream of table '%s' has no column _tablet. Leave it out.".formatted(table.name()));
    }
  }

  @Override
  public Offset initialOffset() {
    return StreamPosition.at(table.id(), options.afterVersion());
  }

  @Override
  public Offset deserializeOffset(String json) {
    StreamPosition position = StreamPosition.parse(json);
    if (!position.tableId.equals(table.id())) {
      throw new InvalidInputException(
          "The checkpoint belongs to another table than the one that is now called '%s'. Use a new checkpointLocation."
              .formatted(table.name()));
    }
    return position;
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    lastVersion = table.latest().version();
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return options.isLimited() ? ReadLimit.maxRows(options.maxRows()) : ReadLimit.allAvailable();
  }

  @Override
  public Offset latestOffset() {
    return latestOffset(initialOffset(), ReadLimit.allAvailable());
  }

  @Override
  public Offset latestOffset(Offset offset, ReadLimit limit) {
    StreamPosition start = (StreamPosition) offset;
    StreamOptions limits = limit instanceof ReadAllAvailable ? options.unlimited() : options;
    long to = start.isInsideStep() ? start.to : nextVersion(start.from, limits);
    Step step = step(start.from, to);
    if (step.parts().isEmpty()) {
      // Pins are commits too, so a stream that moved on for empty versions would never rest.
      pins.renew(start.to);
      return start;
    }
    pins.keep(start.from, to);
    long done = step.advance(start.done, limits.maxRows());
    return done == step.rows()
        ? StreamPosition.at(table.id(), to)
        : new StreamPosition(table.id(), start.from, to, done);
  }

  /** The version to read up to: the latest, or a nearer one with changes if the limits require. */
  private long nextVersion(long from, StreamOptions limits) {
    Snapshot latest = table.latest();
    long last = Math.min(latest.version(), lastVersion);
    if (from == StreamPosition.NOTHING || from >= last || !limits.isLimited()) {
      return last;
    }
    long first = Math.min(Math.max(from + 1, latest.horizon().oldestVersion()), last);
    LongPredicate hasChanges = version -> !step(from, version).parts().isEmpty();
    if (!hasChanges.test(last)) {
      return last;
    }
    first = firstWhere(first, last, hasChanges);
    last = first + Math.min(last - first, limits.maxVersions() - 1);
    LongPredicate isTooLarge = version -> step(from, version).rows() > limits.maxRows();
    if (isTooLarge.test(last)) {
      last = Math.max(first, firstWhere(first, last, isTooLarge) - 1);
    }
    // A later version may undo the first, and an empty step would leave the stream where it is.
    return hasChanges.test(last) ? last : first;
  }

  /** A binary search for a version that passes, given that the highest does. */
  private static long firstWhere(long lowest, long highest, LongPredicate test) {
    while (lowest < highest) {
      long middle = (lowest + highest) >>> 1;
      if (test.test(middle)) {
        highest = middle;
      } else {
        lowest = middle + 1;
      }
    }
    return highest;
  }

  private Step step(long from, long to) {
    Snapshot after = table.at(to);
    checkColumns(after);
    if (from == StreamPosition.NOTHING) {
      List<Column> read =
          options.withChangeType()
              ? Stream.concat(columns.stream(), Stream.of(INSERTED)).toList()
              : columns;
      return Step.snapshot(ScanPlan.of(table, after, read, Filter.ALL));
    }
    return Step.changes(
        from == to ? List.of() : Changes.between(table, table.at(from), after, columns));
  }

  /**
   * Versions from before the stream's columns may lack some of them, and then read their defaults.
   */
  private void checkColumns(Snapshot version) {
    for (Column column : columns) {
      boolean fits =
          version
              .schema()
              .find(column.id())
              .map(
                  now ->
                      now.type().widensTo(column.type()) && (column.nullable() || !now.nullable()))
              .orElse(version.version() < columnsVersion);
      if (!fits) {
        throw new InvalidInputException(
            "Column '%s' of table '%s' was dropped or changed by version %d. Start the stream again, with the same checkpoint."
                .formatted(column.name(), table.name(), version.version()));
      }
    }
  }

  @Override
  public InputPartition[] planInputPartitions(Offset startOffset, Offset endOffset) {
    StreamPosition start = (StreamPosition) startOffset;
    StreamPosition end = (StreamPosition) endOffset;
    if (start.equals(end)) {
      return new InputPartition[0];
    }
    return step(start.from, end.to)
        .partitions(start.done, end.isInsideStep() ? end.done : Long.MAX_VALUE, this::partition);
  }

  private InputPartition partition(ChangeScan scan) {
    ChangePartition changes = new ChangePartition(scan);
    return options.withChangeType() && !options.ignoreDeletes()
        ? changes
        : new WithoutDeletes(changes, table.name().toString(), options);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return BatchReaders.FACTORY;
  }

  /** The pins move when the next batch is planned. */
  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return "nyala " + table.name();
  }
}
