package dev.nyala.spark.write;

import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.session.Caches;
import dev.nyala.spark.session.SparkTaskRunner;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The table that a write goes to, and what the write does to it besides bringing rows.
 *
 * @param replacement the table's new definition, if the write replaces it
 * @param settings the caller's own settings of the write
 */
public record Destination(
    StoredTable table, @Nullable TableSpec replacement, UnaryOperator<Write.Builder> settings) {
  public static Destination of(StoredTable table) {
    return new Destination(table, null, UnaryOperator.identity());
  }

  public Destination with(UnaryOperator<Write.Builder> more) {
    return new Destination(table, replacement, builder -> more.apply(settings.apply(builder)));
  }

  /** The columns that the rows must fit. */
  Schema schema(Snapshot latest) {
    TableSpec spec = replacement;
    return spec == null
        ? latest.schema()
        : table.explained(() -> TableShape.create(spec, 0)).schema();
  }

  Write.Builder builder(Snapshot latest) {
    Write.Builder builder = Write.to(table, latest);
    return replacement == null ? builder : builder.replace(replacement);
  }

  /** Commits what the write does with no rows. */
  public void commitWithoutRows(SparkSession spark) {
    Snapshot latest = table.latest();
    List<String> key = schema(latest).declaredKeyColumns().stream().map(Column::name).toList();
    Write write = settings.apply(builder(latest).columns(key).operation(Operation.INSERT)).begin();
    Caches.follow(spark, table.name(), () -> write.commit(List.of(), new SparkTaskRunner(spark)));
  }
}
