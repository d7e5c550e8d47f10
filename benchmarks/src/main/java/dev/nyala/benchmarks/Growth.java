package dev.nyala.benchmarks;

import dev.nyala.client.Batches;
import dev.nyala.client.Mutation;
import dev.nyala.client.RowBatch;
import dev.nyala.client.Store;
import dev.nyala.client.Table;
import dev.nyala.filter.Filter;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TableLog;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

/**
 * Compares Nyala with itself: a young table with an old one, and few tablets with many. Each step
 * alternates between the two tables, and its mean includes the checkpoints and compactions that
 * fall due.
 */
public final class Growth {
  private static final int ROWS = 200_000;
  private static final int SAMPLES = 200;
  private static final int BUCKETS = 4;

  private final Path directory;
  private final Store store;
  private final SplittableRandom random = new SplittableRandom(1);

  private Growth(Path directory) {
    this.directory = directory;
    this.store = Store.open(directory.toString());
  }

  /** Takes a directory for its tables. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]).toAbsolutePath();
    Directories.delete(directory);
    Growth growth = new Growth(directory);
    growth.commits();
    growth.tablets();
    Directories.delete(directory);
  }

  private void commits() {
    Table old = load(create("old", 1));
    IntStream.range(0, 10_000).forEach(commit -> upsert(old));
    Map<String, Consumer<Table>> steps = new LinkedHashMap<>();
    steps.put("open, nothing cached", this::openCold);
    steps.put("commit one row", this::upsert);
    steps.put("scan all rows", table -> read(table, Filter.ALL, ROWS));
    measure(steps, old, old);
    Table young = load(create("young", 1));
    IntStream.range(0, 100).forEach(commit -> upsert(young));

    print("| step, ms | after 100 commits | after 10,000 | ratio |", measure(steps, young, old));
    System.out.printf("Most files in a tablet: %d and %d%n%n", mostFiles(young), mostFiles(old));
  }

  private void tablets() throws IOException {
    Table few = load(create("few", 20 / BUCKETS));
    long start = System.nanoTime();
    Table many = create("many", 20_000 / BUCKETS);
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "Created 20,000 tablets in %.2f s, with %d data files%n",
        seconds,
        stored(many).files().list().size());
    load(many);

    try (SparkSession spark = Sessions.start(new NyalaEngine(directory, Map.of()), Map.of())) {
      Map<String, Consumer<Table>> java = new LinkedHashMap<>();
      Map<String, Consumer<Table>> sql = new LinkedHashMap<>();
      java.put(
          "pruned scan, Java", table -> read(table, Filter.equal("k", random.nextInt(ROWS)), 1));
      java.put("upsert one row, Java", this::upsert);
      sql.put(
          "pruned query, SQL",
          table ->
              spark
                  .sql(
                      "SELECT * FROM %s WHERE k = %d".formatted(table.name(), random.nextInt(ROWS)))
                  .collectAsList());
      sql.put(
          "upsert one row, SQL",
          table ->
              spark.sql(
                  "INSERT INTO %s WITH ('operation' = 'upsert') VALUES (%d, 0, 1)"
                      .formatted(table.name(), random.nextInt(ROWS))));
      // Apart: if two steps took turns to commit, every checkpoint would fall to the same one.
      Map<String, double[]> millis = new LinkedHashMap<>();
      for (Map<String, Consumer<Table>> steps : List.of(java, sql)) {
        measure(steps, few, many);
        millis.putAll(measure(steps, few, many));
      }
      print("| step, ms | 20 tablets | 20,000, all with rows | ratio |", millis);
    }
  }

  private Table create(String name, int ranges) {
    TableSpec.Builder spec =
        TableSpec.builder().primaryKey("k", "n").rangeColumns("k").hash(BUCKETS, "k");
    Stream.of("k", "n", "v").forEach(column -> spec.column(column, ColumnType.Scalar.BIGINT));
    int width = ROWS / ranges;
    IntStream.range(0, ranges)
        .forEach(range -> spec.range(RangeSpec.between(range * width, (range + 1) * width)));
    return store.createTable(Sessions.NAMESPACE + "." + name, spec.build());
  }

  private static Table load(Table table) {
    table.write(
        () ->
            IntStream.range(0, ROWS)
                .mapToObj(k -> Mutation.insert(Map.of("k", k, "n", 0, "v", 31L * k % 1009)))
                .iterator());
    return table;
  }

  private void upsert(Table table) {
    table.write(
        Mutation.upsert(Map.of("k", random.nextInt(ROWS), "n", 0, "v", random.nextInt(1009))));
  }

  private static void read(Table table, Filter filter, int expectedRows) {
    int rows = 0;
    try (Batches batches = table.scan().where(filter).batches()) {
      for (RowBatch batch : batches) {
        rows += batch.size();
      }
    }
    if (rows != expectedRows) {
      throw new IllegalStateException(
          "Read %d rows of %s, not %d".formatted(rows, table.name(), expectedRows));
    }
  }

  private StoredTable stored(Table table) {
    return Warehouse.open(directory.toString(), new Configuration(false)).table(table.name());
  }

  private void openCold(Table table) {
    new TableLog(stored(table).files().directory(), Clock.systemUTC(), () -> {}).latest();
  }

  private int mostFiles(Table table) {
    return stored(table).latest().tablets().stream()
        .mapToInt(tablet -> tablet.rowSets().size())
        .max()
        .orElseThrow();
  }

  /** Each step's mean milliseconds on the two tables. */
  private static Map<String, double[]> measure(
      Map<String, Consumer<Table>> steps, Table... tables) {
    Map<String, double[]> millis = new LinkedHashMap<>();
    for (int sample = 0; sample < SAMPLES; sample++) {
      for (Map.Entry<String, Consumer<Table>> step : steps.entrySet()) {
        for (int turn = 0; turn < tables.length; turn++) {
          int which = (turn + sample) % tables.length;
          long start = System.nanoTime();
          step.getValue().accept(tables[which]);
          millis.computeIfAbsent(step.getKey(), first -> new double[tables.length])[which] +=
              (System.nanoTime() - start) / 1e6 / SAMPLES;
        }
      }
    }
    return millis;
  }

  private static void print(String header, Map<String, double[]> millis) {
    System.out.println(header + "\n| --- | --- | --- | --- |");
    millis.forEach(
        (step, pair) ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f | %.2f |%n",
                step,
                pair[0],
                pair[1],
                pair[1] / pair[0]));
  }
}
