package dev.nyala.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets an error with the table, the value and the remedy, and changes nothing. */
class BadInputTest extends ConnectorTest {
  private long version;

  @BeforeEach
  void create() {
    run(
        """
        CREATE TABLE t (k INT, v VARCHAR(3), n INT NOT NULL DEFAULT 0) TBLPROPERTIES (primary_key = 'k',
          partition_by_range_columns = 'k', range_partitions = '[{"lower": 0, "upper": 100}]')
        """,
        "INSERT INTO t VALUES (1, 'a', 1)");
    version = stored("t").latest().version();
  }

  @AfterEach
  void nothingChanged() {
    assertThat(stored("t").latest().version()).isEqualTo(version);
    assertThat(rows("SHOW TABLES")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          k;     (1);            k=1;       upsert
          k;     (2), (2);       k=2;       upsert
          k;     (int(NULL));    'k';       null
          k;     (150);          k=150;     RANGE
          k, v;  (2, 'long');    'v';       VARCHAR(3)
          k, n;  (2, int(NULL)); 'n';       null
          v;     ('a');          'k';       key
          k, vv; (2, 'a');       'vv';      Did you mean 'v'?
          k, K;  (2, 2);         'K';       two columns
          """)
  void rows(String columns, String rows, String value, String remedy) {
    assertThatThrownBy(() -> write(values(columns, rows).repartition(2)).save())
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("default.t", value, remedy);
  }

  @Test
  void rowsOfAnInsertStatement() {
    assertRefused("INSERT INTO t VALUES (1, 'b', 1)", "default.t", "k=1", "upsert");
    assertRefused(
        "INSERT INTO t SELECT nullif(id, 3), 'b', 1 FROM range(2, 5)", "default.t", "'k'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          operaton;               upsert;  Did you mean 'operation'?
          ignore_null;            true;    Did you mean 'ignoreNull'?
          primaryKey;             k;       Did you mean 'primary_key'?
          kudu.master;            a:7051;  Use 'store'
          kudu.operation;         upsert;  Use 'operation'
          kudu.batchSize;         1;       Leave it out
          versionAsOf;            1;       Use one of
          operation;              merge;   insert_ignore
          ignoreNull;             perhaps; true or false
          operationColumn;        op;      no column 'op'
          txnAppId;               a;       txnVersion
          primary_key;            v;       exists with the primary key [k]
          table;                  tt;      primary_key
          """)
  void optionsOfAWrite(String option, String value, String remedy) {
    assertThatThrownBy(() -> write(values("k", "(2)")).option(option, value).save())
        .hasMessageContaining(remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          versionAsOff;    1;          Did you mean 'versionAsOf'?
          kudu.table;      t;          Use 'table'
          path;            /data;      'store'
          versionAsOf;     last;       whole number
          versionAsOf;     99;         has no version 99
          timestampAsOf;   yesterday?; 2024-01-31
          timestampAsOf;   2001-01-01; did not exist
          splitSizeBytes;  0;          positive size
          afterVersion;    0;          readChanges
          readChanges;     true;       afterVersion
          table;           tt;         default.t'?
          """)
  void optionsOfARead(String option, String value, String remedy) {
    assertThatThrownBy(() -> read().option(option, value).load().collectAsList())
        .hasMessageContaining(remedy);
  }

  @Test
  void noTableName() {
    assertThatThrownBy(() -> spark.read().format("nyala").load())
        .hasMessageContaining(".option(\"table\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          (k INT);                                                                         primary_key
          (k INT) TBLPROPERTIES (primary_kye = 'k');                                       'primary_key'?
          (k INT, c CHAR(2)) TBLPROPERTIES (primary_key = 'k');                            VARCHAR(n)
          (k INT, c STRING COLLATE UNICODE) TBLPROPERTIES (primary_key = 'k');             no collation
          (k INT, c INTERVAL DAY) TBLPROPERTIES (primary_key = 'k');                       'c'
          (k INT, c DATE DEFAULT current_date()) TBLPROPERTIES (primary_key = 'k');        not a constant
          (k INT) USING csv TBLPROPERTIES (primary_key = 'k');                             USING nyala
          (k INT) LOCATION '/data' TBLPROPERTIES (primary_key = 'k');                      location
          (k INT, day DATE) PARTITIONED BY (day) TBLPROPERTIES (primary_key = 'k');        primary_key = 'k,day'
          (k INT, d DATE) PARTITIONED BY (k, days(d)) TBLPROPERTIES (primary_key = 'k,d'); months(c)
          TBLPROPERTIES (primary_key = 'k') AS SELECT 1 AS k FROM range(2);                k=1
          """)
  void definitions(String definition, String remedy) {
    assertRefused("CREATE TABLE fresh " + definition, "default.fresh", remedy);
  }

  @Test
  void credentialsAreNeverStoredAsProperties() {
    for (String statement :
        new String[] {
          "CREATE TABLE u (k INT) OPTIONS ('fs.s3a.secret.key' = 'hush') TBLPROPERTIES (primary_key = 'k')",
          "ALTER TABLE t SET TBLPROPERTIES ('fs.s3a.secret.key' = 'hush')"
        }) {
      assertThatThrownBy(() -> run(statement))
          .hasMessageContaining("session or the catalog")
          .hasMessageNotContaining("hush");
    }
    assertThatThrownBy(() -> run("CALL system.export_ranges('t', 'unknown://me:hush@bucket/x')"))
        .hasMessageContaining("holds credentials")
        .hasMessageNotContaining("hush");
  }

  @Test
  void sparksOwnCatalogPointsToOurs() {
    assertRefused(
        "CREATE TABLE spark_catalog.default.u (k INT) USING nyala", "spark.sql.catalog.nyala");
    assertRefused(
        "CREATE TABLE spark_catalog.default.u USING nyala OPTIONS (table 't')",
        "spark.sql.catalog.nyala");
    assertThatThrownBy(
            () -> spark.range(1).write().format("nyala").saveAsTable("spark_catalog.default.u"))
        .hasMessageContaining("spark.sql.catalog.nyala");
  }
}
