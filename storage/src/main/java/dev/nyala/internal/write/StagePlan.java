package dev.nyala.internal.write;

import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableName;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/** All that a task needs in order to stage its share of a write's rows. */
public final class StagePlan implements Serializable {
  private static final long serialVersionUID = 1L;

  final TableName table;
  final TabletWriter.Destination destination;
  final TableShape shape;
  final RowFormat format;
  final Input input;
  final Instant now;
  final boolean keepsBadRows;

  /**
   * What incoming batches hold: the columns, then operations and absent bits if rows have their
   * own.
   *
   * @param takesIds whether an insert may bring its own auto-incrementing id
   */
  record Input(List<Column> columns, boolean hasAbsent, boolean takesIds) implements Serializable {}

  StagePlan(
      TableName table,
      TabletWriter.Destination destination,
      TableShape shape,
      RowFormat format,
      Input input,
      Instant now,
      boolean keepsBadRows) {
    this.table = table;
    this.destination = destination;
    this.shape = shape;
    this.format = format;
    this.input = input;
    this.now = now;
    this.keepsBadRows = keepsBadRows;
  }

  /** Rows of a lower partition apply first. */
  public Stager open(int partition) {
    return new Stager(this, partition, false);
  }

  /** As {@link #open}, for rows that this process will commit: few of them stay in memory. */
  public Stager openHere(int partition) {
    return new Stager(this, partition, true);
  }

  /** The same rows, routed by another layout. */
  StagePlan routedBy(TableShape other) {
    return new StagePlan(table, destination, other, format, input, now, keepsBadRows);
  }
}
