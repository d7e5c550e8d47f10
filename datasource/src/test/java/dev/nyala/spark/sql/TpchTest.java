package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All 22 queries of TPC-H give the answers that plain Parquet gives, before and after changes. */
class TpchTest extends SqlTest {
  private static final double SCALE = 0.01;

  private static final Map<String, String> KEYS =
      Map.of(
          "lineitem",
              "PRIMARY KEY (l_orderkey, l_linenumber) PARTITION BY HASH (l_orderkey) PARTITIONS 2",
          "orders",
              "PRIMARY KEY (o_orderkey, o_orderdate) PARTITION BY RANGE (o_orderdate) EVERY INTERVAL 3 YEARS",
          "partsupp", "PRIMARY KEY (ps_partkey, ps_suppkey) PARTITION BY HASH PARTITIONS 2",
          "part", "PRIMARY KEY (p_partkey)",
          "customer", "PRIMARY KEY (c_custkey) PARTITION BY RANGE EVERY 1000",
          "supplier", "PRIMARY KEY (s_suppkey)",
          "nation", "PRIMARY KEY (n_nationkey)",
          "region", "PRIMARY KEY (r_regionkey)");

  @TempDir Path directory;

  private final SparkSession plain = spark.newSession();
  private int copies;

  @Test
  void queriesMatchPlainParquet() throws IOException {
    for (SparkSession session : List.of(spark, plain)) {
      // At this size, planning and compiling cost more than running.
      session.conf().set("spark.sql.adaptive.enabled", false);
      session.conf().set("spark.sql.codegen.wholeStage", false);
    }
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = table.getTableName();
      Path files = saveAsParquet(name, generate(table));
      run(
          "CREATE TABLE %s %s AS SELECT * FROM parquet.`%s`"
              .formatted(name, KEYS.get(name), files));
    }
    List<List<String>> before = sameAnswers();

    run(
        "UPDATE lineitem SET l_quantity = l_quantity + 1, l_shipmode = 'MAIL' WHERE l_orderkey % 7 = 0",
        "DELETE FROM lineitem WHERE l_discount > 0.08",
        "UPSERT INTO customer (c_custkey, c_acctbal) SELECT c_custkey, -c_acctbal FROM customer WHERE c_custkey % 3 = 0",
        """
        MERGE INTO orders USING (SELECT id * 5 AS k FROM range(2000)) ON o_orderkey = k
        WHEN MATCHED AND k % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET o_orderdate = o_orderdate + 400""");
    change(
        "lineitem",
        "l_discount <= 0.08",
        Map.of(
            "l_quantity",
            "l_quantity + if(l_orderkey % 7 = 0, 1, 0)",
            "l_shipmode",
            "if(l_orderkey % 7 = 0, 'MAIL', l_shipmode)"));
    change("customer", "true", Map.of("c_acctbal", "if(c_custkey % 3 = 0, -c_acctbal, c_acctbal)"));
    change(
        "orders",
        "o_orderkey >= 10000 OR o_orderkey % 10 != 0",
        Map.of(
            "o_orderdate", "o_orderdate + if(o_orderkey < 10000 AND o_orderkey % 5 = 0, 400, 0)"));

    assertThat(before)
        .allSatisfy(answer -> assertThat(answer).isNotEmpty())
        .isNotEqualTo(sameAnswers());
  }

  private <E extends TpchEntity> Dataset<Row> generate(TpchTable<E> table) {
    List<String> lines = new ArrayList<>();
    table.createGenerator(SCALE, 1, 1).forEach(row -> lines.add(row.toLine()));
    String schema =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column))
            .collect(Collectors.joining(", "));
    return plain
        .read()
        .schema(schema)
        .option("sep", "|")
        .csv(plain.createDataset(lines, Encoders.STRING()));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(12,2)";
      case VARCHAR -> "STRING";
    };
  }

  private Path saveAsParquet(String table, Dataset<Row> rows) {
    Path files = directory.resolve(table + copies++);
    rows.write().parquet(files.toString());
    plain.read().parquet(files.toString()).createOrReplaceTempView(table);
    return files;
  }

  /** Makes the plain copy's change by rewriting it. */
  private void change(String table, String kept, Map<String, String> values) {
    Dataset<Row> rows = plain.table(table).where(kept);
    String[] columns =
        Stream.of(rows.schema().fields())
            .map(
                field ->
                    "CAST(%s AS %s) AS %s"
                        .formatted(
                            values.getOrDefault(field.name(), field.name()),
                            field.dataType().sql(),
                            field.name()))
            .toArray(String[]::new);
    saveAsParquet(table, rows.selectExpr(columns));
  }

  private List<List<String>> sameAnswers() throws IOException {
    List<List<String>> answers = new ArrayList<>();
    for (int number = 1; number <= 22; number++) {
      List<String> expected = answer(plain, number);
      assertThat(answer(spark, number)).as("query %d", number).isEqualTo(expected);
      answers.add(expected);
    }
    return answers;
  }

  private static List<String> answer(SparkSession session, int number) throws IOException {
    String text;
    try (InputStream resource =
        TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      text = new String(resource.readAllBytes(), StandardCharsets.UTF_8);
    }
    List<Row> rows = List.of();
    for (String statement :
        text.replaceAll("--.*", "")
            .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
            .replace("REPLACE VIEW", "REPLACE TEMPORARY VIEW")
            .strip()
            .split(";(?!$)", -1)) {
      rows = session.sql(statement).collectAsList();
    }
    return rows.stream().map(Row::toString).sorted().toList();
  }
}
