package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the extension leaves to others, and what it says when a statement is aimed wrongly. */
class OtherStatementsTest extends SqlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'UPSERT INTO t', rank() OVER (PARTITION BY range) FROM t",
        "WITH upsert AS (SELECT 1) SELECT * FROM upsert",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO spark_catalog.default.t (a) VALUES (1)",
        "INSERT OVERWRITE DIRECTORY 'out' USING csv SELECT 1",
        "CREATE TABLE t (k INT) TBLPROPERTIES (primary_key = 'k', note = 'PARTITION BY HASH')",
        "CREATE TABLE spark_catalog.default.t USING parquet AS SELECT max(a) OVER (PARTITION BY hash(a)) FROM u",
        "CREATE VIEW v AS SELECT max(a) OVER (PARTITION BY hash(a)) FROM u",
        "ALTER TABLE t RENAME COLUMN range TO hash",
        "ALTER TABLE t ADD PARTITION (day = 1)",
        "SHOW CREATE TABLE spark_catalog.default.t",
        "SHOW PARTITIONS spark_catalog.default.t",
        "SHOW TABLES",
        "REFRESH TABLE t",
        "REFRESH '/some/path'",
        "DROP TABLE stats",
        "DELETE FROM t WHERE a IS DISTINCT FROM b",
        "OPTIMIZE t ZORDER BY (a)",
        "ALTER TABLE spark_catalog.default.t ADD PARTITION FIELD bucket(4, k)",
        "ALTER TABLE spark_catalog.default.t WRITE ORDERED BY range",
        "CREATE TABLE spark_catalog.default.t SHALLOW CLONE u",
        "'unclosed",
        ""
      })
  void reachesTheNextParserUntouched(String statement) {
    List<Object> received = new ArrayList<>();
    ParserInterface next =
        (ParserInterface)
            java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ParserInterface.class},
                (proxy, method, arguments) -> {
                  received.add(arguments[0]);
                  return null;
                });

    assertThatCode(() -> RewritingParser.around(spark, next).parsePlan(statement))
        .doesNotThrowAnyException();

    assertThat(received).containsExactly(statement);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE spark_catalog.default.t (k INT PRIMARY KEY) STORED AS KUDU",
        "CREATE TABLE spark_catalog.default.t (k INT, PRIMARY KEY (k)) PARTITION BY HASH PARTITIONS 2",
        "UPSERT INTO spark_catalog.default.t VALUES (1)",
        "ALTER TABLE spark_catalog.default.t ADD RANGE PARTITION VALUE = 1",
        "SHOW RANGE PARTITIONS spark_catalog.default.t",
        "SHOW TABLE STATS spark_catalog.default.t"
      })
  void aStatementAimedAtAnotherCatalogSaysSo(String statement) {
    assertRefused(statement, "'spark_catalog', which is not a Nyala catalog");
  }

  @Test
  void sparksSyntaxErrorsStaySparks() {
    assertThatThrownBy(() -> run("ALTER TABLE t RENAME")).isInstanceOf(ParseException.class);
    assertThatThrownBy(() -> run("SELEC 1")).isInstanceOf(ParseException.class);
  }

  @Test
  void aSyntaxErrorShowsItsPlace() {
    assertThatThrownBy(() -> run("ALTER TABLE t\nADD RANGE PARTITION 1 <= VALUES > 5"))
        .hasMessageStartingWith("Syntax error at '>'")
        .hasMessageEndingWith(
            """
            (line 2, position 33)
            ADD RANGE PARTITION 1 <= VALUES > 5
                                            ^""");
  }

  @Test
  void impalasHousekeepingHasNothingToDo() {
    run("CREATE TABLE t (k INT PRIMARY KEY)");
    long version = stored("t").latest().version();

    for (String statement :
        List.of(
            "REFRESH t",
            "INVALIDATE METADATA",
            "invalidate metadata t",
            "COMPUTE STATS t",
            "COMPUTE INCREMENTAL STATS t",
            "DROP STATS t")) {
      assertThat(rows(statement)).isEmpty();
    }

    assertThat(stored("t").latest().version()).isEqualTo(version);
    assertRefused("COMPUTE STATS missing", "missing");
  }

  @Test
  void joinedUpdateAndDeletePointToMerge() {
    run("CREATE TABLE t (k INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");

    assertRefused("UPDATE t SET v = u.v FROM t JOIN u ON t.k = u.k", "MERGE INTO", "UPDATE SET");
    assertRefused("DELETE a FROM t a, u WHERE a.k = u.k", "MERGE INTO", "THEN DELETE");
    run("DELETE t WHERE v IS DISTINCT FROM 1");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|1");
  }

  @Test
  void theCatalogMayHaveAnyName(@TempDir Path store) {
    spark.conf().set("spark.sql.catalog.my-lake", "dev.nyala.spark.NyalaCatalog");
    spark.conf().set("spark.sql.catalog.my-lake.store", store.toString());

    run(
        "CREATE TABLE `my-lake`.db.`a.b` (k INT PRIMARY KEY, v INT)",
        "UPSERT INTO `my-lake`.db.`a.b` (k) VALUES (1)");

    assertThat(column("SHOW PARTITIONS `my-lake`.db.`a.b`", "rows")).containsExactly("1");
  }
}
