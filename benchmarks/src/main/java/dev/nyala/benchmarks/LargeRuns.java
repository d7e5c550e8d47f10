package dev.nyala.benchmarks;

import static org.apache.spark.sql.functions.expr;

import dev.nyala.backup.Backup;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.examples.tpch.Money;
import dev.nyala.examples.tpch.TpchData;
import dev.nyala.restore.Restore;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs that show memory to be bounded. Each step prints its time and the heap that it leaves in
 * use.
 */
public final class LargeRuns {
  private static final String TABLE = "db.t";
  private static final String STORE_SETTING = "spark.sql.catalog.nyala.store";

  /** 64 KB that hardly compress. The cipher is only Spark's quickest source of repeatable noise. */
  private static final String RANDOM_CELL =
      "base64(aes_encrypt(repeat(md5(string(id)), 1500), repeat('k', 16), 'CBC', 'PKCS',"
          + " binary(repeat('v', 16)))) AS c0";

  private final SparkSession spark;
  private final Path directory;

  private LargeRuns(SparkSession spark, Path directory) {
    this.spark = spark;
    this.directory = directory;
  }

  /** Takes a directory, a run's name and, for lineitem, the TPC-H scale. */
  public static void main(String[] args) {
    Path directory = Path.of(args[0]).toAbsolutePath();
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.catalog.nyala", "dev.nyala.spark.NyalaCatalog")
            .config(STORE_SETTING, directory.resolve("store").toString())
            .getOrCreate();
    LargeRuns runs = new LargeRuns(spark, directory);
    try {
      switch (args[1]) {
        case "generate" -> runs.generate(args[2]);
        case "lineitem" -> runs.lineitem(args[2]);
        case "one-tablet" -> runs.synthetic(24_000_000, 1, List.of("sha2(string(id), 512) AS c0"));
        case "wide" ->
            runs.synthetic(
                400_000, 8, IntStream.range(0, 299).mapToObj(LargeRuns::wideColumn).toList());
        case "large-cells" ->
            runs.synthetic(40_000, 8, List.of("repeat(sha2(string(id), 256), 1024) AS c0"));
        case "random-cells" -> runs.synthetic(40_000, 8, List.of(RANDOM_CELL));
        default -> throw new IllegalArgumentException("Unknown run " + args[1]);
      }
    } finally {
      spark.stop();
    }
  }

  private static String wideColumn(int index) {
    return (index % 3 == 0 ? "hex(xxhash64(id, %1$d)) AS c%1$d" : "xxhash64(id, %1$d) AS c%1$d")
        .formatted(index);
  }

  private String input(String scale) {
    return directory.resolve("lineitem-" + scale).toString();
  }

  /** Apart from the run itself, because the generator needs 300 MB of its own. */
  private void generate(String scale) {
    double factor = Double.parseDouble(scale);
    TpchData.generate(spark, "lineitem", factor, Money.DOUBLE, (int) Math.ceil(8 * factor))
        .write()
        .mode("ignore")
        .parquet(input(scale));
  }

  private void lineitem(String scale) {
    life(spark.read().parquet(input(scale)), "l_orderkey,l_linenumber", 8, "l_comment");
  }

  /** The keys arrive in no order. */
  private void synthetic(long rows, int buckets, List<String> columns) {
    String[] all =
        Stream.concat(Stream.of("xxhash64(id) AS k"), columns.stream()).toArray(String[]::new);
    life(spark.range(0, rows, 1, 6).selectExpr(all), "k", buckets, "c0");
  }

  private void life(Dataset<Row> rows, String key, int buckets, String changed) {
    String store = spark.conf().get(STORE_SETTING);
    String backups = directory.resolve("backups").toString();
    String isChanged = "pmod(xxhash64(%s), 100) = 0".formatted(key);
    Dataset<Row> expected =
        rows.withColumn(changed, expr("if(%s, 'changed', %s)".formatted(isChanged, changed)));
    Map<String, String> layout = new HashMap<>(Map.of("table", TABLE, "primary_key", key));
    if (buckets > 1) {
      layout.putAll(
          Map.of(
              "partition_by_hash_columns",
              key.split(",", 2)[0],
              "partition_by_hash_buckets",
              "" + buckets));
    }

    step("load", () -> rows.write().format("nyala").options(layout).save());
    step(
        "upsert 1%",
        () ->
            expected
                .where(isChanged)
                .write()
                .format("nyala")
                .option("table", TABLE)
                .option("operation", "upsert")
                .mode("append")
                .save());
    step(
        "compact",
        () -> spark.sql("CALL nyala.system.compact('%s')".formatted(TABLE)).collectAsList());
    step(
        "back up",
        () -> Backup.run(spark, new BackupOptions(store, backups, TABLE)).requireSuccess());
    step(
        "restore",
        () ->
            Restore.run(spark, new RestoreOptions(store, backups, TABLE).tableSuffix("_restored"))
                .requireSuccess());
    step("compare", () -> compare(expected, spark.table("nyala." + TABLE + "_restored")));
  }

  private static void compare(Dataset<Row> expected, Dataset<Row> restored) {
    Row wanted = digest(expected);
    Row found = digest(restored);
    if (!found.equals(wanted)) {
      throw new AssertionError("The restored rows sum up to %s, not %s".formatted(found, wanted));
    }
    System.out.println(found.getLong(0) + " rows match");
  }

  private static Row digest(Dataset<Row> rows) {
    return rows.selectExpr("count(*)", "bit_xor(xxhash64(*))").head();
  }

  private static void step(String name, Runnable step) {
    long start = System.nanoTime();
    step.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    ManagementFactory.getMemoryMXBean().gc();
    long heapBytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    System.out.printf(
        Locale.ROOT, "%-10s %7.1f s %5d MB of heap kept%n", name, seconds, heapBytes >> 20);
  }
}
