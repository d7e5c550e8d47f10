package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.definition.TableShape;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;

class CatalogTest extends ConnectorTest {
  private static final String KEY = " TBLPROPERTIES (primary_key = 'k')";

  @Test
  void namespaces() {
    run(
        "CREATE NAMESPACE Sales COMMENT 'money'",
        "CREATE NAMESPACE IF NOT EXISTS sales",
        "ALTER NAMESPACE sales SET PROPERTIES (a = 'b')");
    run("CREATE TABLE sales.t (k INT)" + KEY);

    assertThat(rows("SHOW NAMESPACES")).containsExactly("Sales", "default");
    assertThat(rows("DESCRIBE NAMESPACE EXTENDED sales"))
        .contains("Comment|money", "Properties|((a,b))");
    assertThat(rows("SHOW TABLES IN SALES")).containsExactly("Sales|t|false");
    assertRefused("DROP NAMESPACE sales", "SCHEMA_NOT_EMPTY");
    assertRefused("CREATE NAMESPACE a.b", "do not nest");
    run("DROP NAMESPACE sales CASCADE");
    assertRefused("SHOW TABLES IN sales", "SCHEMA_NOT_FOUND");
  }

  @Test
  void prestosPropertiesDefineATableAndShowInItsDefinition() {
    run(
        """
        CREATE TABLE db.events (id BIGINT, ts TIMESTAMP, host STRING, msg VARCHAR(9) DEFAULT 'it\\'s' COMMENT 'text') COMMENT 'log'
        TBLPROPERTIES (primary_key = 'id,ts,host', partition_by_hash_columns = 'id', partition_by_hash_buckets = 4,
          partition_by_second_hash_columns = 'host', partition_by_second_hash_buckets = 2,
          partition_by_range_columns = 'ts', number_of_replicas = 3,
          range_partitions = '[{"lower": null, "upper": "2024-01-01T00:00:00"}, {"lower": "2024-01-01T00:00:00", "upper": null}]')
        """);
    TableShape shape = stored("db.events").latest().shape();

    assertThat(shape.layout().tabletCount()).isEqualTo(16);
    assertThat(rows("DESCRIBE EXTENDED db.events"))
        .contains("msg|varchar(9)|text", "Comment|log|", "Provider|nyala|");
    assertThat(rows("SHOW TBLPROPERTIES db.events"))
        .contains("primary_key|id,ts,host", "number_of_replicas|3");

    String statement = spark.sql("SHOW CREATE TABLE db.events").head().getString(0);
    run("DROP TABLE db.events", statement);
    assertThat(stored("db.events").latest().shape()).isEqualTo(shape);
  }

  @Test
  void aCatalogMayHaveAnyNameAndDefaultNamespace() {
    spark.conf().set("spark.sql.catalog.lake", NyalaCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.lake.warehouse", store());
    assertRefused("USE lake", "'warehouse'", "Use 'store'");
    spark.conf().unset("spark.sql.catalog.lake.warehouse");
    spark.conf().set("spark.sql.catalog.lake.store", store());
    spark.conf().set("spark.sql.catalog.lake.defaultDatabase", "db");

    run("USE lake", "CREATE TABLE t" + KEY + " AS SELECT 1 AS k");

    assertThat(rows("SELECT * FROM nyala.db.t")).containsExactly("1");
  }

  @Test
  void defaults() {
    run(
        "CREATE TABLE t (k INT, v DECIMAL(5,1) DEFAULT 1.0 + 1.0, s STRUCT<a: INT> DEFAULT named_struct('a', 1))"
            + KEY);
    run(
        "INSERT INTO t VALUES (1, DEFAULT, DEFAULT)",
        "ALTER TABLE t ADD COLUMN d DATE DEFAULT '2024-02-03'",
        "ALTER TABLE t ALTER COLUMN v SET DEFAULT 7");
    write(values("k", "(2)")).save();
    run("ALTER TABLE t ALTER COLUMN d DROP DEFAULT");
    write(values("k", "(3)")).save();

    assertThat(rows("SELECT * FROM t"))
        .containsExactly("1|2.0|[1]|2024-02-03", "2|7.0|[1]|2024-02-03", "3|7.0|[1]|null");
  }

  @Test
  void columnsAreAlteredWithoutLosingValues() {
    run(
        "CREATE TABLE t (k INT, a INT NOT NULL, b STRING, s STRUCT<x: INT>)" + KEY,
        "INSERT INTO t VALUES (1, 2, 'b', NULL)");
    assertRefused("ALTER TABLE t ADD COLUMN s.y INT", "default.t", "s.y");
    assertRefused("ALTER TABLE t DROP COLUMN k", "default.t", "key");

    run(
        "ALTER TABLE t DROP COLUMNS (b, s)",
        "ALTER TABLE t DROP COLUMN IF EXISTS b",
        "ALTER TABLE t ADD COLUMNS (b STRING FIRST, c INT AFTER k)",
        "ALTER TABLE t RENAME COLUMN a TO wide",
        "ALTER TABLE t ALTER COLUMN wide TYPE BIGINT",
        "ALTER TABLE t ALTER COLUMN wide DROP NOT NULL",
        "ALTER TABLE t ALTER COLUMN wide COMMENT 'was a'",
        "ALTER TABLE t SET TBLPROPERTIES (team = 'x', history_retention = '1d')",
        "ALTER TABLE t UNSET TBLPROPERTIES (team)",
        "COMMENT ON TABLE t IS 'altered'",
        "INSERT INTO t VALUES ('b', 2, 3, NULL)");

    assertThat(rows("SELECT * FROM t")).containsExactly("b|2|3|null", "null|1|null|2");
    assertThat(rows("DESCRIBE t")).contains("wide|bigint|was a");
    assertThat(stored("t").latest().definition().properties())
        .isEqualTo(Map.of("history_retention", "1d"));
    assertThat(stored("t").latest().definition().comment()).isEqualTo("altered");
  }

  @Test
  void replaceIsAtomicAndKeepsHistory() {
    run("CREATE TABLE t" + KEY + " AS SELECT id AS k FROM range(3)");
    long version = stored("t").latest().version();

    assertRefused(
        "REPLACE TABLE t TBLPROPERTIES (primary_key = 'name') AS SELECT 'twice' AS name FROM t",
        "twice");
    assertThat(rows("SELECT * FROM t")).hasSize(3);
    run(
        "CREATE OR REPLACE TABLE t TBLPROPERTIES (primary_key = 'name') AS SELECT concat('n', k) AS name FROM t");
    assertThat(rows("SELECT * FROM t")).containsExactly("n0", "n1", "n2");
    run("REPLACE TABLE t (k INT, v INT)" + KEY);

    assertThat(spark.table("t").columns()).containsExactly("k", "v");
    assertThat(rows("SELECT * FROM t")).isEmpty();
    assertThat(rows("SELECT * FROM t VERSION AS OF " + version)).containsExactly("0", "1", "2");
  }

  @Test
  void renameTruncateAndDrop() throws IOException {
    run("CREATE TABLE db.t" + KEY + " AS SELECT 1 AS k", "CREATE TABLE db.other (k INT)" + KEY);

    assertRefused("ALTER TABLE db.t RENAME TO other", "ALREADY_EXISTS");
    run("ALTER TABLE db.t RENAME TO u", "ALTER TABLE db.u RENAME TO nyala.elsewhere.v");
    assertThat(rows("SELECT * FROM elsewhere.v")).containsExactly("1");
    run("TRUNCATE TABLE elsewhere.v");
    assertThat(rows("SELECT * FROM elsewhere.v")).isEmpty();
    assertThat(dataFiles()).isNotEmpty();
    run("DROP TABLE elsewhere.v PURGE", "DROP TABLE IF EXISTS elsewhere.v");
    assertThat(dataFiles()).isEmpty();
    assertRefused("SELECT * FROM elsewhere.v", "TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void writeToAndSaveAsTable() throws Exception {
    values("k, v", "(1, 'a'), (2, 'b'), (3, 'c')")
        .writeTo("t")
        .tableProperty("primary_key", "k")
        .create();
    values("v, k", "('x', 1)").writeTo("t").option("operation", "upsert").append();
    values("k, v", "(4, 'd')")
        .writeTo("t")
        .overwrite(org.apache.spark.sql.functions.expr("k > 2 OR v = 'b'"));
    assertThat(rows("SELECT * FROM t")).containsExactly("1|x", "4|d");

    values("k", "(1)").write().option("primary_key", "k").saveAsTable("saved");
    values("k, v", "(2, 2)").write().mode("overwrite").saveAsTable("saved");
    values("k, v", "(3, 3)").write().mode("append").saveAsTable("saved");
    assertThat(rows("SELECT * FROM saved")).containsExactly("2|2", "3|3");

    run("INSERT OVERWRITE t SELECT k + 1, v FROM t");
    assertThat(rows("SELECT * FROM t")).containsExactly("2|x", "5|d");
    assertRefused("INSERT INTO t REPLACE WHERE k % 2 = 0 SELECT 8, 'h'", "default.t", "MERGE");
  }

  @Test
  void aWriteReportsItsCountsAsMetrics() {
    run("CREATE TABLE t" + KEY + " AS SELECT 1 AS k");

    SparkPlan write =
        ((CommandResultExec)
                spark
                    .sql("INSERT INTO t WITH ('operation' = 'upsert') VALUES (1), (2), (3)")
                    .queryExecution()
                    .executedPlan())
            .commandPhysicalPlan();

    assertThat(write.metrics().apply("rowsInserted").value()).isEqualTo(2);
    assertThat(write.metrics().apply("rowsUpdated").value()).isEqualTo(1);
  }

  @Test
  void aNarrowedNameWritesOnlyItsColumns() {
    run("CREATE TABLE t" + KEY + " AS SELECT 1 AS k, 'a' AS a, 'b' AS b");
    String narrowed =
        NyalaCatalog.withColumns(Identifier.of(new String[0], "t"), List.of("B", "k")).name();

    run("INSERT INTO `" + narrowed + "` WITH ('operation' = 'upsert') VALUES ('x', 1)");

    assertThat(rows("SELECT * FROM t")).containsExactly("1|a|x");
  }

  @Test
  void theIdOfANonUniqueKeyShowsOnlyByName() {
    run(
        "CREATE TABLE t (k INT, v STRING) TBLPROPERTIES (non_unique_primary_key = 'k')",
        "INSERT INTO t VALUES (1, 'a'), (1, 'b')");

    assertThat(rows("SELECT * FROM t")).containsExactly("1|a", "1|b");
    assertThat(rows("SELECT v FROM t WHERE auto_incrementing_id = 2")).containsExactly("b");
    write(read().load().where("v = 'a'")).option("operation", "delete").save();
    assertThat(rows(read().load())).containsExactly("1|2|b");
  }

  @Test
  void namesMayHoldAnyCharacter() {
    run(
        "CREATE TABLE `impala::db`.`a.b/c` (`k.1` INT, `v ``x` INT) CLUSTERED BY (`k.1`) INTO 2 BUCKETS TBLPROPERTIES (primary_key = 'k.1')");
    write(values("`k.1`, `v ``x`", "(1L, 2L)")).option("table", "impala::db.a.b/c").save();

    assertThat(rows("SELECT sum(`v ``x`) FROM `impala::db`.`a.b/c` WHERE `k.1` > 0 GROUP BY `k.1`"))
        .containsExactly("2");
    assertThat(rows("SELECT * FROM `impala::db`.`a.b/c`")).containsExactly("1|2");
  }
}
