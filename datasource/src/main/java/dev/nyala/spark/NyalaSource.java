package dev.nyala.spark;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.session.Stores;
import dev.nyala.spark.table.AbsentTable;
import dev.nyala.spark.table.ChangesTable;
import dev.nyala.spark.table.LoadedTable;
import dev.nyala.spark.table.NyalaTable;
import dev.nyala.spark.table.Save;
import dev.nyala.spark.write.WriteOptions;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.CaseInsensitiveMap;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** {@code format("nyala")}: reads and writes tables with no catalog or extension configured. */
public final class NyalaSource
    implements TableProvider, CreatableRelationProvider, DataSourceRegister {
  /** Spark asks for a read's schema and then for its table, which must be of the same version. */
  private @Nullable Table read;

  @Override
  public String shortName() {
    return NyalaTable.FORMAT;
  }

  /** This makes Spark infer a schema only for reads, so that a write can create its table. */
  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 has no public way from columns to a schema.
  public StructType inferSchema(CaseInsensitiveStringMap given) {
    checkCaller(given);
    Options options = ReadOptions.checked(given);
    Warehouse warehouse = Stores.open(SparkSession.active(), options);
    read = view(new LoadedTable(warehouse, warehouse.table(options.tableName())), options);
    return read.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> given) {
    Table inferred = read;
    read = null;
    if (inferred != null) {
      return inferred;
    }
    checkCaller(given);
    Options options =
        new Options(given)
            .allowing(
                Stream.concat(WriteOptions.NAMES.stream(), ReadOptions.NAMES.stream()).toList());
    Warehouse warehouse = Stores.open(SparkSession.active(), options);
    TableName name = options.tableName();
    return warehouse
        .find(name)
        .map(stored -> view(NyalaTable.of(warehouse, stored), options))
        .orElseGet(() -> new AbsentTable(warehouse, name, schema, partitioning));
  }

  /** Only Spark's own catalog passes a provider among the options. */
  private static void checkCaller(Map<String, String> options) {
    Sessions.checkVersion();
    if (options.containsKey(TableCatalog.PROP_PROVIDER)) {
      throw new InvalidInputException(
          "Spark's own catalog cannot hold Nyala tables. Set spark.sql.catalog.nyala to dev.nyala.spark.NyalaCatalog"
              + " and name the table nyala.db.t, or use format(\"nyala\") with the options store and table, and save().");
    }
  }

  private static Table view(NyalaTable table, Options options) {
    StoredTable stored = table.stored();
    if (options.flag(ReadOptions.READ_CHANGES)) {
      return new ChangesTable(
          options.number(ReadOptions.TO_VERSION).map(stored::at).map(table::at).orElse(table));
    }
    return ReadOptions.past(stored, options).map(table::at).orElse(table);
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    // Spark's map folds the case of its keys, which matters in Hadoop's settings.
    new Save(
            rows,
            CollectionConverters.asJava(
                options instanceof CaseInsensitiveMap<String> folded
                    ? folded.originalMap()
                    : options))
        .run(mode);
    return new Saved(context, rows.schema());
  }

  /** Spark wants a relation back from a save, and reads nothing from it. */
  private static final class Saved extends BaseRelation {
    private final SQLContext context;
    private final StructType schema;

    Saved(SQLContext context, StructType schema) {
      this.context = context;
      this.schema = schema;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return schema;
    }
  }
}
