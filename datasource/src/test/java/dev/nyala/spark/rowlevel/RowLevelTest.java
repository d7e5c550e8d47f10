package dev.nyala.spark.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.nyala.error.WriteConflictException;
import dev.nyala.spark.TestSpark;
import dev.nyala.spark.sql.SqlTest;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowLevelTest extends SqlTest {
  private static final String MERGE = "MERGE INTO t USING s ON t.k = s.k ";
  private static final String UPSERT =
      "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  @BeforeEach
  void createTable() {
    run(
        "CREATE TABLE t (v INT, k INT PRIMARY KEY, note VARCHAR(5) DEFAULT 'new') PARTITION BY HASH PARTITIONS 2",
        "INSERT INTO t VALUES (10, 1, 'a'), (20, 2, 'b'), (NULL, 3, 'c')",
        "CREATE TEMPORARY VIEW s AS SELECT * FROM VALUES (2, 200, 'x'), (4, 400, 'y') AS s(k, v, note)");
  }

  private List<String> table() {
    return rows("SELECT k, v, note FROM t ORDER BY k");
  }

  @Test
  void updatesValues() {
    run("UPDATE t SET v = v + 1, note = DEFAULT WHERE k IN (SELECT k FROM s) OR v = 10");

    assertThat(table()).containsExactly("1|11|new", "2|21|new", "3|null|c");
  }

  @Test
  void updatesKeysEvenOntoEachOther() {
    run("UPDATE t SET k = k + 1");
    assertThat(table()).containsExactly("2|10|a", "3|20|b", "4|null|c");

    assertRefused("UPDATE t SET k = 4 WHERE k = 2", "4");
    assertThat(table()).containsExactly("2|10|a", "3|20|b", "4|null|c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NOT (v <=> 10)                 | 1
          v NOT IN (10)                  | 1 3
          v NOT IN (10, NULL)            | 1 2 3
          NOT (v > 10 AND k < 9)         | 2 3
          v % 20 = 10                    | 2 3
          k NOT IN (SELECT k FROM s)     | 2
          true                           | ''
          """)
  void deleteKeepsRowsWhoseConditionIsUnknown(String condition, String remaining) {
    run("DELETE FROM t WHERE " + condition);

    assertThat(String.join(" ", rows("SELECT k FROM t ORDER BY k"))).isEqualTo(remaining);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *                                 ; 1|10|a 2|200|x 3|null|c 4|400|y
          WHEN MATCHED THEN UPDATE SET v = s.v, note = s.note WHEN NOT MATCHED THEN INSERT *            ; 1|10|a 2|200|x 3|null|c 4|400|y
          WHEN MATCHED THEN UPDATE SET v = s.v WHEN NOT MATCHED THEN INSERT (k, v) VALUES (s.k, s.v)    ; 1|10|a 2|200|b 3|null|c 4|400|new
          WHEN MATCHED THEN UPDATE SET v = t.v + s.v, note = s.note WHEN NOT MATCHED THEN INSERT *      ; 1|10|a 2|220|x 3|null|c 4|400|y
          WHEN MATCHED AND s.v < 0 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *                     ; 1|10|a 2|20|b 3|null|c 4|400|y
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED AND s.v < 0 THEN INSERT *                     ; 1|10|a 2|200|x 3|null|c
          WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *                                       ; 1|10|a 3|null|c 4|400|y
          WHEN NOT MATCHED THEN INSERT *                                                                ; 1|10|a 2|20|b 3|null|c 4|400|y
          WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE ; 2|200|x 4|400|y
          WHEN MATCHED THEN UPDATE SET k = s.k + 5, v = 0, note = '' WHEN NOT MATCHED THEN INSERT (k, v, note) VALUES (s.k + 5, 0, '') ; 1|10|a 3|null|c 7|0| 9|0|
          """)
  void merges(String clauses, String expected) {
    run(MERGE + clauses);

    assertThat(String.join(" ", table())).isEqualTo(expected);
  }

  @Test
  void aMergeThatIsAnUpsertReadsNoTarget() {
    assertThat(rows("EXPLAIN " + MERGE + UPSERT).get(0))
        .contains("WriteDelta")
        .doesNotContain("Join", "BatchScan");
    assertThat(
            rows("EXPLAIN " + MERGE + "WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *")
                .get(0))
        .contains("LeftSemi");
  }

  @Test
  void aMergeOnMoreThanTheKeyIsNoUpsert() {
    assertRefused(MERGE + "AND t.v = 0 " + UPSERT, "2");
    assertRefused(MERGE + "AND t.v = s.v " + UPSERT, "2");

    assertThat(table()).containsExactly("1|10|a", "2|20|b", "3|null|c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(2, 0, ''), (2, 1, '')",
        "(8, 0, ''), (8, 1, '')",
        "(int(NULL), 0, '')",
        "(2, 0, 'too long')"
      })
  void aMergeWithBadSourceRowsChangesNothing(String source) {
    run(
        "CREATE OR REPLACE TEMPORARY VIEW s AS SELECT * FROM VALUES "
            + source
            + " AS s(k, v, note)");

    assertThatThrownBy(() -> run(MERGE + UPSERT))
        .hasMessageMatching("(?is).*(each key once|null|length).*");

    assertThat(table()).containsExactly("1|10|a", "2|20|b", "3|null|c");
  }

  @Test
  void allThreeStatementsWorkWithoutTheExtension() {
    String table = target("t").sql();

    Stream.of(
            "UPDATE %s SET v = 0 WHERE v IS NULL",
            "DELETE FROM %s WHERE abs(k) = 1",
            "MERGE INTO %s t USING (SELECT explode(array(2, 4)) AS k, 7 AS v, 'm' AS note) s ON t.k = s.k "
                + UPSERT)
        .forEach(statement -> TestSpark.session().sql(statement.formatted(table)));

    assertThat(table()).containsExactly("2|7|m", "3|0|c", "4|7|m");
  }

  @Test
  void keysAndValuesOfEveryLayoutSurvive() {
    run(
        """
        CREATE TEMPORARY VIEW wide AS SELECT array(map('k', named_struct('x', id))) AS nested, binary(string(id)) AS b,
          CAST(id AS DECIMAL(30,5)) AS d, id AS n, timestamp_seconds(id) AS ts, concat('é', id) AS s FROM range(6)""",
        "CREATE TABLE u PRIMARY KEY (s, d, b, ts) PARTITION BY HASH PARTITIONS 2 AS SELECT * FROM wide WHERE n < 4");
    String merge =
        "MERGE INTO u USING wide w ON w.ts = u.ts AND u.b <=> w.b AND u.s = w.s AND u.d = w.d "
            + UPSERT;
    assertThat(rows("EXPLAIN " + merge).get(0)).contains("WriteDelta").doesNotContain("Join");

    run(
        merge,
        "UPDATE u SET n = n * 10, b = if(n = 1, X'FF', b)",
        "DELETE FROM u WHERE nested[0]['k'].x % 2 = 0");

    assertThat(rows("SELECT to_json(nested), hex(b), d, n, bigint(ts), s FROM u WHERE n != 30"))
        .containsExactlyInAnyOrder(
            "[{\"k\":{\"x\":1}}]|FF|1.00000|10|1|é1", "[{\"k\":{\"x\":5}}]|35|5.00000|50|5|é5");
  }

  @Test
  void immutableColumnsStayAsTheyAre() {
    run("ALTER TABLE t ALTER note SET IMMUTABLE", "UPDATE t SET v = 0 WHERE k = 1");

    assertRefused("UPDATE t SET note = 'z' WHERE k = 2", "immutable");
    assertRefused(MERGE + UPSERT, "immutable");
    assertThat(table()).containsExactly("1|0|a", "2|20|b", "3|null|c");
  }

  @Test
  void rowsThatShareAKeyChangeOneByOne() {
    run(
        "CREATE TABLE u (k INT NON UNIQUE PRIMARY KEY, v INT)",
        "INSERT INTO u (k, v) VALUES (2, 1), (2, 2), (2, 3)",
        "UPDATE u SET v = 20 WHERE v = 2",
        "DELETE FROM u WHERE v % 3 = 0",
        "UPDATE u SET k = 5 WHERE v = 1",
        "MERGE INTO u USING s ON u.k = s.k WHEN MATCHED THEN UPDATE SET v = u.v + 1 WHEN NOT MATCHED THEN INSERT (k, v) VALUES (s.k, s.v)");

    assertThat(rows("SELECT k, v FROM u")).containsExactlyInAnyOrder("5|1", "2|21", "4|400");
  }

  @Test
  void aRivalWritingOtherRowsDoesNotStopAnUpdate() {
    whileScanning(3, 30);

    run("UPDATE t SET v = rival(v) + 1 WHERE k = 1");

    assertThat(table()).containsExactly("1|11|a", "2|20|b", "3|30|c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = rival(v) + 1 WHERE k = 1",
        "DELETE FROM t WHERE k = 1 AND rival(v) = 10",
        "MERGE INTO t USING (SELECT k, rival(v) + 1 AS v, note FROM t WHERE k = 1) s ON t.k = s.k "
            + UPSERT
      })
  void aRivalWritingTheSameRowIsNeverLost(String statement) {
    whileScanning(1, 99);

    assertThatThrownBy(() -> run(statement)).isInstanceOf(WriteConflictException.class);

    assertThat(table()).containsExactly("1|99|a", "2|20|b", "3|null|c");
  }

  @Test
  void concurrentIncrementsAllCount() throws Exception {
    Callable<Integer> increments =
        () -> {
          int done = 0;
          for (int i = 0; i < 5; i++) {
            Throwable failure = catchThrowable(() -> run("UPDATE t SET v = v + 1 WHERE k = 1"));
            assertThat(failure)
                .satisfiesAnyOf(
                    e -> assertThat(e).isNull(),
                    e -> assertThat(e).isInstanceOf(WriteConflictException.class));
            done += failure == null ? 1 : 0;
          }
          return done;
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    int succeeded = 0;
    for (Future<Integer> done : threads.invokeAll(List.of(increments, increments))) {
      succeeded += done.get();
    }
    threads.shutdown();

    assertThat(succeeded).isGreaterThanOrEqualTo(5);
    assertThat(rows("SELECT v FROM t WHERE k = 1")).containsExactly(String.valueOf(10 + succeeded));
  }

  /** Makes {@code rival(v)} give v, after another writer has committed a value for the key. */
  private void whileScanning(int key, int value) {
    Rival.next.set(() -> run("UPSERT INTO t (k, v) VALUES (%d, %d)".formatted(key, value)));
    spark.udf().register("rival", new Rival(), org.apache.spark.sql.types.DataTypes.IntegerType);
  }

  private static final class Rival implements org.apache.spark.sql.api.java.UDF1<Integer, Integer> {
    private static final long serialVersionUID = 1L;
    static final AtomicReference<Runnable> next = new AtomicReference<>();

    @Override
    public Integer call(Integer value) {
      Runnable write = next.getAndSet(null);
      if (write != null) {
        // A task's own thread may not run statements.
        CompletableFuture.runAsync(write, work -> new Thread(null, work, "rival", 0, false).start())
            .join();
      }
      return value;
    }
  }

  @Test
  void aMergeThatOnlyDeletesMayMatchARowTwice() {
    run(
        "MERGE INTO t USING (SELECT explode(array(1, 1, 9)) AS k) s ON t.k = s.k WHEN MATCHED THEN DELETE");

    assertThat(rows("SELECT k FROM t")).containsExactlyInAnyOrder("2", "3");
  }
}
