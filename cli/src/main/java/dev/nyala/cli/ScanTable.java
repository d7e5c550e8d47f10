package dev.nyala.cli;

import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "scan", description = "Prints rows in key order, as CSV with a header.")
final class ScanTable extends TableAction {
  private static final int BATCHES_AHEAD = 4;

  /** The text of a larger batch is printed at once, to bound memory. */
  private static final long LARGE_BATCH_BYTES = 4 << 20;

  @Option(
      names = {"--columns", "-columns"},
      paramLabel = "A,B",
      description = "Only these columns.")
  @Nullable String columnList;

  @Option(
      names = {"--predicates", "-predicates"},
      paramLabel = "JSON",
      description = Predicates.HELP)
  String predicates = "";

  @Option(
      names = {"--limit", "-limit"},
      paramLabel = "N",
      description = "At most this many rows.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = {"--versionAsOf", "-versionAsOf"},
      paramLabel = "N",
      description = "Read an earlier version.")
  @Nullable Long version;

  @Override
  boolean run(StoredTable table) {
    Snapshot snapshot = version == null ? table.latest() : table.at(version);
    Schema schema = snapshot.schema();
    List<Column> columns =
        table.explained(
            () ->
                columnList == null
                    ? schema.columns()
                    : TableProperties.names(columnList).stream()
                        .map(schema::column)
                        .distinct()
                        .toList());
    Filter filter = table.explained(() -> Predicates.parse(predicates, snapshot.definition()));
    try (BatchReader rows = ScanPlan.of(table, snapshot, columns, filter).openInKeyOrder()) {
      print(rows, new RowLines(columns, json));
    }
    return true;
  }

  /**
   * Making text takes longer than reading, so other threads do it. Stops early once nobody reads
   * the output, as when it goes to {@code head}.
   */
  private void print(BatchReader rows, RowLines lines) {
    out().print(lines.header());
    Queue<CompletableFuture<String>> pending = new ArrayDeque<>();
    try {
      for (long left = limit; left > 0 && !out().checkError(); ) {
        Batch batch = rows.next();
        if (batch == null) {
          break;
        }
        Batch copy = Batch.of(lines.columns(), batch.size());
        copy.appendRange(batch, 0, (int) Math.min(left, batch.size()));
        left -= copy.size();
        pending.add(CompletableFuture.supplyAsync(() -> lines.of(copy)));
        printAllBut(batch.byteSize() > LARGE_BATCH_BYTES ? 0 : BATCHES_AHEAD, pending);
      }
    } finally {
      // The rows before a damaged page are good.
      printAllBut(0, pending);
      out().flush();
    }
  }

  private void printAllBut(int count, Queue<CompletableFuture<String>> pending) {
    while (pending.size() > count) {
      out().print(pending.remove().join());
    }
  }
}
