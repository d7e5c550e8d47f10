package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UpsertTest extends SqlTest {
  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY, a STRING, b BIGINT DEFAULT 9)",
        "INSERT INTO t VALUES (1, 'one', 1)");
  }

  @Test
  void insertsAndReplaces() {
    run("upsert into t values (1, 'uno', NULL), (2, 'two', 2), (2, 'dos', 2)");

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|uno|null", "2|dos|2");
  }

  @Test
  void columnsLeftOutKeepTheirValuesOrTakeDefaults() {
    run("UPSERT INTO TABLE t (A, `k`) SELECT 'new', id FROM range(1, 3)");

    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("1|new|1", "2|new|9");
  }

  @Test
  void takesParametersOptionsVariablesAndAWithClause() {
    spark.sql("UPSERT INTO t (k, b) VALUES (?, ?)", new Object[] {1, 5});
    run(
        "SET target = t",
        "UPSERT INTO ${target} WITH ('ignoreNull' = 'true') VALUES (1, 'kept b', NULL)",
        "WITH source AS (SELECT 2, 'cte', 2) UPSERT INTO t SELECT * FROM source",
        "UPSERT INTO t (SELECT 3, 'bracketed', 3)",
        "EXPLAIN UPSERT INTO t VALUES (4, 'only explained', 4)");

    assertThat(rows("SELECT * FROM t"))
        .containsExactlyInAnyOrder("1|kept b|5", "2|cte|2", "3|bracketed|3");
  }

  @Test
  void byNameNeverErasesTheOtherColumns() {
    // Spark 4.0 refuses this, and later versions pad the row.
    boolean ran =
        catchThrowable(() -> run("UPSERT INTO t BY NAME SELECT 'named' AS a, 1 AS k")) == null;

    assertThat(rows("SELECT * FROM t")).containsExactly(ran ? "1|named|1" : "1|one|1");
  }

  @Test
  void insertWithAColumnListStaysStrict() {
    assertRefused("INSERT INTO t (k) VALUES (1)", "upsert");
    assertRefused("UPSERT INTO t (k, nope) VALUES (1, 2)", "nope");
    assertRefused("UPSERT INTO t (a) VALUES ('no key')", "k");
  }

  @Test
  void aUsersConstantsAreNotTakenForPadding() {
    run(
        "CREATE TABLE source (k INT PRIMARY KEY COMMENT 'has metadata')",
        "INSERT INTO source VALUES (1)",
        "UPSERT INTO t SELECT k AS k, CAST(NULL AS STRING) AS a, 5L AS b FROM source");

    assertThat(rows("SELECT * FROM t")).containsExactly("1|null|5");
  }

  @Test
  void aTableMayBeItsOwnSource() {
    run(
        "UPSERT INTO t SELECT k, a, b + 1 FROM t",
        "INSERT INTO t WITH ('operation' = 'delete_ignore') SELECT k + 1, a, b FROM t");

    assertThat(rows("SELECT * FROM t")).containsExactly("1|one|2");
  }
}
