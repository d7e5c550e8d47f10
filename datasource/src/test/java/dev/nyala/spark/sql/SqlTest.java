package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.spark.NyalaExtensions;
import dev.nyala.spark.TestSpark;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each test a session of its own, whose current namespace is an empty one of a Nyala catalog.
 */
public abstract class SqlTest {
  private static final SparkSession EXTENDED =
      org.apache.spark.sql.classic.SparkSession.builder()
          .sparkContext(TestSpark.session().sparkContext())
          .withExtensions(new NyalaExtensions())
          .create();

  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  protected final SparkSession spark = EXTENDED.newSession();
  protected final String namespace = "sql_test_" + NAMESPACES.incrementAndGet();

  @BeforeEach
  void useNewNamespace() {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    run("CREATE NAMESPACE nyala." + namespace, "USE nyala." + namespace);
  }

  protected void run(String... statements) {
    for (String statement : statements) {
      spark.sql(statement).collectAsList();
    }
  }

  /** Each row as its values with bars between them. */
  protected List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream().map(row -> row.mkString("|")).toList();
  }

  protected List<String> column(String query, String name) {
    return spark.sql(query).collectAsList().stream()
        .map(row -> String.valueOf(row.<Object>getAs(name)))
        .toList();
  }

  protected Target target(String table) {
    return new TableResolver(spark).resolve(List.of(table)).target().orElseThrow();
  }

  protected StoredTable stored(String table) {
    return target(table).open();
  }

  protected void assertRefused(String statement, String... message) {
    assertThatThrownBy(() -> run(statement)).as(statement).hasMessageContainingAll(message);
  }
}
