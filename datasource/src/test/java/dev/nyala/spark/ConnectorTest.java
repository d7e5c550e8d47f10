package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.spark.session.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Gives each test a session and a store of its own. The store is the catalog {@code nyala}, which
 * is current.
 */
public abstract class ConnectorTest {
  protected final SparkSession spark = TestSpark.session().newSession();
  @TempDir protected Path directory;

  @BeforeEach
  void useNewStore() {
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.catalog.nyala.store", store());
    spark.conf().set("spark.sql.defaultCatalog", "nyala");
  }

  @AfterEach
  void leaveSession() {
    SparkSession.clearActiveSession();
  }

  protected String store() {
    return directory.resolve("store").toString();
  }

  protected void run(String... statements) {
    Arrays.stream(statements).forEach(spark::sql);
  }

  /** Rows from text such as {@code (1, 'a'), (2, 'b')}. */
  protected Dataset<Row> values(String columns, String rows) {
    return spark.sql("SELECT * FROM VALUES %s AS rows(%s)".formatted(rows, columns));
  }

  /** An append to table {@code t}. */
  protected DataFrameWriter<Row> write(Dataset<Row> rows) {
    return rows.write()
        .format("nyala")
        .option("store", store())
        .option("table", "t")
        .mode("append");
  }

  protected DataFrameReader read() {
    return spark.read().format("nyala").option("store", store()).option("table", "t");
  }

  /** Each row as its values with bars between them, in the order of that text. */
  protected static List<String> rows(Dataset<Row> query) {
    return query.collectAsList().stream().map(ConnectorTest::text).sorted().toList();
  }

  protected List<String> rows(String query) {
    return rows(spark.sql(query));
  }

  protected static String text(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i ->
                row.get(i) instanceof byte[] bytes
                    ? HexFormat.of().formatHex(bytes)
                    : String.valueOf(row.get(i)))
        .collect(Collectors.joining("|"));
  }

  protected StoredTable stored(String table) {
    return Warehouse.open(store(), Stores.hadoopConf(spark)).table(TableName.parse(table));
  }

  protected void assertRefused(String statement, String... message) {
    assertThatThrownBy(() -> spark.sql(statement).collectAsList())
        .as(statement)
        .hasMessageContainingAll(message);
  }

  protected static String plan(Dataset<Row> query) {
    return query.queryExecution().explainString(ExplainMode.fromString("formatted"));
  }

  /** The scans that tasks would run. */
  protected static List<BatchScanExec> scans(Dataset<Row> query) {
    return CollectionConverters.asJava(query.queryExecution().sparkPlan().collectLeaves()).stream()
        .filter(BatchScanExec.class::isInstance)
        .map(BatchScanExec.class::cast)
        .toList();
  }

  protected static int partitions(Dataset<Row> query) {
    return scans(query).stream().mapToInt(scan -> scan.inputPartitions().size()).sum();
  }

  /** The number of Spark jobs that an action starts. */
  protected int jobs(Runnable action) {
    int before = spark.sparkContext().dagScheduler().numTotalJobs();
    action.run();
    return spark.sparkContext().dagScheduler().numTotalJobs() - before;
  }

  /** The names of the data files in the store. */
  protected List<String> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files
          .filter(file -> file.getParent().endsWith("data"))
          .map(file -> file.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  /** The first scan of a plan that has run. */
  protected static SparkPlan scanOf(SparkPlan plan) {
    SparkPlan leaf = plan.collectLeaves().head();
    if (leaf instanceof AdaptiveSparkPlanExec adaptive) {
      return scanOf(adaptive.executedPlan());
    }
    return leaf instanceof QueryStageExec stage ? scanOf(stage.plan()) : leaf;
  }
}
