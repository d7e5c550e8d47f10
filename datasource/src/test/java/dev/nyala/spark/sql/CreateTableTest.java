package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import dev.nyala.testing.KuduGolden;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CreateTableTest extends SqlTest {
  static List<JsonNode> kuduTables() {
    return KuduGolden.tables();
  }

  @ParameterizedTest(name = "table {index}")
  @MethodSource("kuduTables")
  void impalaDdlMakesTheTableThatKuduMade(JsonNode golden) {
    run(golden.get("ddl").asText());

    String name = golden.at("/table/name").asText();
    TableShape shape = stored(name).latest().shape();
    assertThat(shape.toSpec())
        .usingRecursiveComparison()
        .ignoringFields("owner")
        .isEqualTo(TableShape.create(KuduGolden.spec(golden.get("table")), 0).toSpec());
    assertThat(rows("SHOW TABLE STATS " + name)).hasSize(golden.get("tabletCount").asInt());
    assertReplays(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(k INT PRIMARY KEY)",
        "(k INT NON UNIQUE PRIMARY KEY, v STRING NULL) PARTITION BY HASH PARTITIONS 2",
        "(v INT, auto_incrementing_id BIGINT COMMENT 'last', k INT, NON UNIQUE PRIMARY KEY (k))",
        """
        (`a b` STRING, `c``,d` TIMESTAMP DEFAULT '2024-03-10 02:30:00', n DECIMAL(5,2) NOT NULL DEFAULT -1.5 IMMUTABLE,
         f FLOAT DEFAULT CAST('NaN' AS FLOAT), b BINARY DEFAULT X'00FF', s VARCHAR(9) DEFAULT 'it\\'s \\\\' COMMENT 'a \\n b',
         nested MAP<STRING, ARRAY<STRUCT<`x y`: INT>>> DEFAULT map('a', array(named_struct('x y', 1))),
         d DATE DEFAULT DATE '0001-01-01' ENCODING rle COMPRESSION lz4 BLOCK_SIZE 4096, PRIMARY KEY (`a b`, `c``,d`))
        PARTITION BY RANGE (`c``,d`) (PARTITION '2024-01-01' < VALUES <= '2024-07-01' HASH (`a b`) PARTITIONS 2 SEED 4294967295)
        COMMENT 'say "hi"' TBLPROPERTIES (partition_time_zone = 'Asia/Kolkata', 'my.own' = 'x\\'y')""",
        "(a STRING, b INT, PRIMARY KEY (a, b)) PARTITION BY RANGE (PARTITION VALUE = ('x', 1), PARTITION 'y' <= VALUES <= 'z')",
        "(k INT PRIMARY KEY) PARTITION BY RANGE (k) ()",
        "(k INT PRIMARY KEY) PARTITION BY RANGE (k)",
        "(k INT PRIMARY KEY) PARTITION BY RANGE (k) EVERY 10 START -5 (PARTITION VALUES < -100)",
        "(k DATE PRIMARY KEY) PARTITION BY HASH (k) PARTITIONS 2, RANGE (k) EVERY INTERVAL '3' MONTH",
        "(k DATE, v INT) TBLPROPERTIES (primary_key = 'k', partition_by_range_columns = 'k', range_every = '7d')",
        "(k INT) TBLPROPERTIES (primary_key = 'k', range_partitions = '[]')"
      })
  void showCreateTableReplays(String definition) {
    run("CREATE TABLE t " + definition);

    assertReplays("t");
  }

  private void assertReplays(String table) {
    TableSpec original = stored(table).latest().shape().toSpec();
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    String statement = rows("SHOW CREATE TABLE " + table).get(0);
    spark.conf().set("spark.sql.session.timeZone", "Asia/Tokyo");

    run("DROP TABLE " + table, statement);

    assertThat(stored(table).latest().shape().toSpec()).as(statement).isEqualTo(original);
  }

  @Test
  void takesAnyLetterCaseCommentsAndKeywordsAsNames() {
    run(
        """
        /* leading /* nested */ comment */ create table if not exists `range` ( -- the key's parts
          key int, value string default upper('a') || 'b', hash bigint null default 6 * 7, partitions int,
          primary key (KEY))
        partition by hash partitions 2 range (partition values < 2 * 5, partition values > 4 + 5) stored as kudu;""",
        "CREATE TABLE IF NOT EXISTS `range` (other INT PRIMARY KEY)",
        "INSERT INTO `range` (key) VALUES (1)");

    assertThat(rows("SELECT * FROM `range`")).containsExactly("1|Ab|42|null");
    assertThat(rows("SHOW RANGE PARTITIONS `range`"))
        .containsExactly("VALUES < 10", "10 <= VALUES");
  }

  @Test
  void takesWhatImpalaShowsForATable() {
    run(
        """
        CREATE EXTERNAL TABLE t (
          id BIGINT NOT NULL ENCODING AUTO_ENCODING COMPRESSION DEFAULT_COMPRESSION,
          name STRING NULL ENCODING DICT_ENCODING COMPRESSION SNAPPY BLOCK_SIZE 8192,
          PRIMARY KEY (id)
        ) PARTITION BY HASH (id) PARTITIONS 3 STORED AS KUDU
        TBLPROPERTIES ('external.table.purge'='TRUE', 'kudu.master_addresses'='kudu.example')""");

    assertThat(stored("t").latest().schema().column("name").attributes())
        .isEqualTo(
            Map.of("encoding", "DICT_ENCODING", "compression", "SNAPPY", "block_size", "8192"));
  }

  @Test
  void boundsMeanTheTablesZoneHoweverTheyAreWritten() {
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    run(
        """
        CREATE TABLE t (ts TIMESTAMP PRIMARY KEY) PARTITION BY RANGE (
          PARTITION '2024-01-01' <= VALUES < TIMESTAMP '2024-02-01',
          PARTITION CAST('2024-02-01' AS TIMESTAMP) <= VALUES < TIMESTAMP '2024-02-01' + INTERVAL 1 MONTH)
        TBLPROPERTIES (partition_time_zone = 'Asia/Tokyo')""");

    assertThat(stored("t").latest().shape().toSpec().ranges())
        .containsExactly(
            RangeSpec.between(
                Instant.parse("2023-12-31T15:00:00Z"), Instant.parse("2024-01-31T15:00:00Z")),
            RangeSpec.between(
                Instant.parse("2024-01-31T15:00:00Z"), Instant.parse("2024-02-29T15:00:00Z")));
    assertThat(spark.conf().get("spark.sql.session.timeZone")).isEqualTo("America/Los_Angeles");
  }

  @Test
  void createsAndReplacesFromAQueryAtomically() {
    run(
        """
        CREATE TABLE t PRIMARY KEY (id) PARTITION BY RANGE (id) (PARTITION VALUES <= 1, PARTITION 1 < VALUES) STORED AS KUDU
        AS SELECT id, count(*) OVER (PARTITION BY hash(id)) AS n FROM range(3)""");
    assertThat(column("SHOW PARTITIONS t", "rows")).containsExactly("2", "1");

    assertRefused("CREATE OR REPLACE TABLE t PRIMARY KEY (k) AS SELECT 1 AS k FROM range(2)", "k");
    assertThat(rows("SELECT * FROM t")).containsExactlyInAnyOrder("0|1", "1|1", "2|1");

    spark.sql(
        "CREATE OR REPLACE TABLE t NON UNIQUE PRIMARY KEY (k) AS SELECT :k AS k FROM range(2)",
        Map.of("k", 7));
    assertThat(rows("SELECT k, auto_incrementing_id FROM t"))
        .containsExactlyInAnyOrder("7|1", "7|2");
  }

  @Test
  void mixesAKeyWithSparksClauses() {
    run(
        "CREATE TABLE t (id INT, PRIMARY KEY (id, day)) PARTITIONED BY (day DATE) CLUSTERED BY (id) INTO 2 BUCKETS COMMENT 'mixed'");

    TableSpec spec = stored("t").latest().shape().toSpec();
    assertThat(spec.hash()).containsExactly(HashSpec.of(2, "id"));
    assertThat(spec.rangeColumns()).containsExactly("day");
    assertThat(spec.comment()).isEqualTo("mixed");
    assertThat(spec.properties()).containsOnlyKeys("range_every");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (a INT PRIMARY KEY, b INT PRIMARY KEY)                          | primary key is given twice
          (a INT NULL PRIMARY KEY)                                        | cannot hold nulls
          (a INT PRIMARY KEY, b INT NULL NOT NULL)                        | NULL or NOT NULL twice
          (a INT PRIMARY KEY ENCODING FAST)                               | one of AUTO_ENCODING
          (a INT PRIMARY KEY, b INT DEFAULT 1.5)                          | default of column 'b'
          (a INT) STORED AS KUDU                                          | no primary key
          (a INT PRIMARY KEY) STORED AS PARQUET                           | no other format
          (a INT PRIMARY KEY) PARTITION BY HASH (a) PARTITIONS 9999999999 | whole number
          (a INT PRIMARY KEY) PARTITION BY HASH (a) BUCKETS 4             | expected 'PARTITIONS'. (line 1, position 58)
          (a INT PRIMARY KEY) PARTITION BY RANGE (a), RANGE (a)           | one range level
          (a INT PRIMARY KEY) PARTITION BY RANGE (PARTITION VALUE = NULL) | cannot be NULL
          (a INT PRIMARY KEY) PARTITION BY RANGE (PARTITION VALUE = rand()) | not a constant
          (a INT PRIMARY KEY) PARTITION BY RANGE (PARTITION VALUE = 'x')  | column 'a'
          (a INT PRIMARY KEY, b INT) PARTITION BY HASH (b) PARTITIONS 2   | not in the primary key
          """)
  void refusesABadDefinitionAndCreatesNothing(String definition, String message) {
    assertRefused("CREATE TABLE t " + definition, message);

    assertThat(rows("SHOW TABLES")).isEmpty();
  }
}
