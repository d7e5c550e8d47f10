package dev.nyala.client;

import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to read from a table. Immutable: each step gives a new scan. */
public final class Scan {
  private final StoredTable table;
  private final Function<StoredTable, Snapshot> version;
  private final @Nullable List<String> columns;
  private final Filter filter;
  private final boolean inKeyOrder;

  Scan(
      StoredTable table,
      Function<StoredTable, Snapshot> version,
      @Nullable List<String> columns,
      Filter filter,
      boolean inKeyOrder) {
    this.table = table;
    this.version = version;
    this.columns = columns;
    this.filter = filter;
    this.inKeyOrder = inKeyOrder;
  }

  public Scan columns(String... names) {
    return new Scan(table, version, List.of(names), filter, inKeyOrder);
  }

  /** Keeps only rows that pass this filter too. */
  public Scan where(Filter also) {
    return new Scan(table, version, columns, Filter.and(filter, also), inKeyOrder);
  }

  public Scan atVersion(long number) {
    return new Scan(table, stored -> stored.at(number), columns, filter, inKeyOrder);
  }

  /** Reads the version that was the latest at that time. */
  public Scan asOf(Instant time) {
    return new Scan(table, stored -> stored.asOf(time), columns, filter, inKeyOrder);
  }

  /** Merges all tablets into one order. Without it rows come in no order, and faster. */
  public Scan inKeyOrder() {
    return new Scan(table, version, columns, filter, true);
  }

  /** Reads a column at a time, which is the fastest way. Close it. */
  public Batches batches() {
    Snapshot snapshot = version.apply(table);
    List<String> names = columns;
    List<Column> read =
        names == null
            ? snapshot.schema().columns()
            : table.explained(() -> names.stream().map(snapshot.schema()::column).toList());
    ScanPlan plan = ScanPlan.of(table, snapshot, read, filter);
    return new Batches(read, inKeyOrder ? plan.openInKeyOrder() : plan.open());
  }

  /** Close the stream unless it is read to its end. */
  public Stream<Row> rows() {
    return batches().stream(RowBatch::row);
  }

  public long count() {
    long count = 0;
    try (Batches batches = new Scan(table, version, List.of(), filter, false).batches()) {
      for (RowBatch batch : batches) {
        count += batch.size();
      }
    }
    return count;
  }
}
