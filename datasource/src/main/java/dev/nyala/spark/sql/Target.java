package dev.nyala.spark.sql;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.spark.NyalaCatalog;
import dev.nyala.spark.session.Caches;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.Identifier;

/** The table that a statement or procedure is about. */
public record Target(NyalaCatalog catalog, TableName name) {
  public StoredTable open() {
    return catalog.warehouse().table(name);
  }

  /** Makes a change through storage, and lets Spark's cached copies of the table follow it. */
  public <T> T change(Function<StoredTable, T> change) {
    return Caches.follow(SparkSession.active(), name, () -> change.apply(open()));
  }

  public void refreshCaches() {
    Caches.refresh(SparkSession.active(), name);
  }

  private Identifier identifier() {
    return Identifier.of(new String[] {name.namespace()}, name.table());
  }

  /** The whole name, quoted for Spark. */
  public String sql() {
    return sql(identifier());
  }

  /** A name under which Spark sees only these columns, so that a write may leave out the others. */
  public String sql(List<String> columns) {
    return sql(NyalaCatalog.withColumns(identifier(), columns));
  }

  private String sql(Identifier identifier) {
    return Stream.of(
            List.of(catalog.name()), List.of(identifier.namespace()), List.of(identifier.name()))
        .flatMap(List::stream)
        .map(QuotingUtils::quoteIdentifier)
        .collect(Collectors.joining("."));
  }
}
