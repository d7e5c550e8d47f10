package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.nyala.error.NyalaException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.SparkThrowable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged statements and JSON either work or fail with an error that was written for users. */
class FuzzTest extends SqlTest {
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|[\\w.]+|<=|\\S");

  private static final List<String> ODD_TOKENS =
      List.of(
          "(",
          ")",
          ",",
          "'",
          "`",
          "``",
          ";",
          "/*",
          "--",
          "<",
          ">",
          "NULL",
          "''",
          "0",
          "-1",
          "1.5",
          "1e400",
          "99999999999999999999",
          "X'0'",
          "DATE 'x'",
          "INTERVAL 1 DAY",
          "array(1)",
          "k",
          "😀",
          "%s",
          "VALUES",
          "[",
          "]",
          "{",
          "}",
          "null",
          "\"\"",
          "true");

  private static final List<String> STATEMENTS =
      List.of(
          """
          CREATE OR REPLACE TABLE u (k INT NOT NULL ENCODING RLE, d DATE, v DECIMAL(5,2) DEFAULT 1 + 1 COMMENT 'c', PRIMARY KEY (k, d))
          PARTITION BY HASH (k) PARTITIONS 2 SEED 1, RANGE (d, k) (PARTITION VALUES < (DATE '2024-01-01', 1),
          PARTITION '2024-02-01' <= VALUES HASH (k) PARTITIONS 3) STORED AS KUDU TBLPROPERTIES ('a' = 'b')""",
          "CREATE OR REPLACE TABLE u (ts TIMESTAMP NON UNIQUE PRIMARY KEY) PARTITION BY RANGE EVERY INTERVAL 1 MONTH",
          "ALTER TABLE t ADD IF NOT EXISTS RANGE PARTITION 10 <= VALUES < 20, DROP IF EXISTS RANGE PARTITION VALUE = 30",
          "ALTER TABLE t SET RANGE EVERY 100 START 5",
          "ALTER TABLE t CHANGE v v BIGINT NULL DEFAULT 5 BLOCK_SIZE 10",
          "SHOW PARTITIONS t PARTITION (k = 1)",
          "SHOW HASH SCHEMA t",
          "UPSERT INTO t (k, v) VALUES (1, 2)",
          "CALL system.drop_ranges(table => 't', before => -5)");

  private static final String RANGES =
      """
      [{"lower": null, "upper": [1, "2024-01-01"]}, {"lower": 5, "upper": 9, "hash": [{"columns": ["k"], "buckets": 2, "seed": 1}]}]""";

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2})
  void damagedStatements(long seed) {
    Random random = new Random(seed);
    run(
        "CREATE TABLE t (k INT PRIMARY KEY, v INT) PARTITION BY RANGE (PARTITION 0 <= VALUES < 10)");

    long refused =
        IntStream.range(0, 500)
            .filter(i -> isRefused(damaged(STATEMENTS.get(i % STATEMENTS.size()), random)))
            .count();

    assertThat(refused).isBetween(300L, 499L);
  }

  @Test
  void damagedJson() {
    Random random = new Random(3);
    String create =
        "CREATE OR REPLACE TABLE t (k INT, d DATE) TBLPROPERTIES (primary_key = 'k,d', partition_by_range_columns = 'k,d', range_partitions = %s)";
    run(create.formatted("'[]'"));

    long refused =
        IntStream.range(0, 400)
            .filter(
                i -> {
                  String json = Values.literal(ColumnType.Scalar.STRING, damaged(RANGES, random));
                  return isRefused(
                      (i % 2 == 0 ? create : "CALL system.add_range_partition('t', %s)")
                          .formatted(json));
                })
            .count();

    assertThat(refused).isBetween(200L, 399L);
  }

  @Test
  void deepNestingIsRefusedBeforeItExhaustsTheStack() {
    assertRefused(
        "ALTER TABLE t ADD RANGE PARTITION VALUE = " + "(".repeat(5000) + "1" + ")".repeat(5000),
        "nested");
  }

  private static String damaged(String text, Random random) {
    List<String> tokens =
        new ArrayList<>(TOKEN.matcher(text).results().map(MatchResult::group).toList());
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(tokens.size());
      String odd = ODD_TOKENS.get(random.nextInt(ODD_TOKENS.size()));
      switch (random.nextInt(5)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.add(at, odd);
        case 2 -> tokens.set(at, tokens.get(random.nextInt(tokens.size())));
        default -> tokens.set(at, odd);
      }
    }
    return String.join(" ", tokens).replace("= >", "=>");
  }

  private boolean isRefused(String statement) {
    Throwable failure = catchThrowable(() -> run(statement));
    if (failure != null) {
      boolean isClear =
          failure instanceof NyalaException
              || (failure instanceof SparkThrowable error
                  && !error.isInternalError()
                  && !(failure instanceof org.apache.spark.SparkException));
      if (!isClear) {
        throw new AssertionError("Unclear error for: " + statement, failure);
      }
    }
    return failure != null;
  }
}
