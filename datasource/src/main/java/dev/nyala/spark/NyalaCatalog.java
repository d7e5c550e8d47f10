package dev.nyala.spark;

import dev.nyala.error.TableExistsException;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.procedure.Procedures;
import dev.nyala.spark.read.BucketFunction;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.session.Caches;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.table.CatalogTable;
import dev.nyala.spark.table.PendingTable;
import dev.nyala.spark.table.TableChanges;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.expressions.Transform;

/**
 * The tables of one store, for SQL and {@code writeTo}. Its setting {@code store} is the store's
 * URI.
 */
public final class NyalaCatalog extends NamespaceCatalog
    implements StagingTableCatalog, FunctionCatalog, ProcedureCatalog {
  /** Parts a table's name from the columns of a write. Spark 4.0 has no other way to pass them. */
  private static final String COLUMNS_MARK = "\u001f\u001f";

  /** The table that an identifier names. */
  public static TableName tableName(Identifier identifier) {
    String name = identifier.name();
    int mark = name.indexOf(COLUMNS_MARK);
    return new TableName(
        identifier.namespace().length == 0
            ? TableName.DEFAULT_NAMESPACE
            : onlyPart(identifier.namespace()),
        mark < 0 ? name : name.substring(0, mark));
  }

  /**
   * Names the table with only these columns, for a write that leaves out the others. None means
   * all.
   */
  public static Identifier withColumns(Identifier identifier, List<String> columns) {
    return Identifier.of(
        identifier.namespace(), identifier.name() + COLUMNS_MARK + TableProperties.list(columns));
  }

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return EnumSet.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return tablesIn(namespace.length == 0 ? defaultNamespace() : namespace).stream()
        .map(table -> Identifier.of(new String[] {table.namespace()}, table.table()))
        .toArray(Identifier[]::new);
  }

  private Optional<StoredTable> find(Identifier identifier) {
    return identifier.namespace().length > 1
        ? Optional.empty()
        : warehouse().find(tableName(identifier));
  }

  private StoredTable existing(Identifier identifier) throws NoSuchTableException {
    return find(identifier).orElseThrow(() -> new NoSuchTableException(identifier));
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return find(identifier).isPresent();
  }

  @Override
  public CatalogTable loadTable(Identifier identifier) throws NoSuchTableException {
    int mark = identifier.name().indexOf(COLUMNS_MARK);
    if (mark < 0) {
      return CatalogTable.of(name(), warehouse(), existing(identifier));
    }
    CatalogTable table =
        CatalogTable.of(name(), warehouse(), warehouse().table(tableName(identifier)));
    List<String> columns =
        TableProperties.names(identifier.name().substring(mark + COLUMNS_MARK.length()));
    return columns.isEmpty() ? table : table.narrowedTo(columns);
  }

  @Override
  public CatalogTable loadTable(Identifier identifier, String version) throws NoSuchTableException {
    CatalogTable table = loadTable(identifier);
    long number =
        new Options(Map.of(ReadOptions.VERSION_AS_OF, version))
            .number(ReadOptions.VERSION_AS_OF)
            .orElseThrow();
    return table.at(table.stored().at(number));
  }

  @Override
  public CatalogTable loadTable(Identifier identifier, long micros) throws NoSuchTableException {
    CatalogTable table = loadTable(identifier);
    return table.at(table.stored().asOf(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)));
  }

  @Override
  public Table createTable(
      Identifier identifier,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties)
      throws TableAlreadyExistsException {
    try {
      stageCreate(identifier, columns, partitions, properties).commitStagedChanges();
    } catch (TableExistsException createdMeanwhile) {
      throw new TableAlreadyExistsException(identifier);
    }
    return CatalogTable.of(name(), warehouse(), warehouse().table(tableName(identifier)));
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties)
      throws TableAlreadyExistsException {
    if (tableExists(identifier)) {
      throw new TableAlreadyExistsException(identifier);
    }
    return pending(identifier, columns, partitions, properties, Optional.empty());
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties)
      throws NoSuchTableException {
    return pending(identifier, columns, partitions, properties, Optional.of(existing(identifier)));
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier identifier,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties) {
    return pending(identifier, columns, partitions, properties, find(identifier));
  }

  private StagedTable pending(
      Identifier identifier,
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties,
      Optional<StoredTable> replaced) {
    TableName name = tableName(identifier);
    return new PendingTable(
        warehouse(),
        name,
        StoredTable.explained(
            name, () -> Arrays.stream(columns).map(SparkColumns::fromSpark).toList()),
        partitions,
        properties,
        replaced);
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    StoredTable table = existing(identifier);
    Caches.follow(SparkSession.active(), table.name(), () -> TableChanges.apply(table, changes));
    return loadTable(identifier);
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return drop(identifier, false);
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return drop(identifier, true);
  }

  private boolean drop(Identifier identifier, boolean purge) {
    boolean exists = tableExists(identifier);
    if (exists) {
      warehouse().drop(tableName(identifier), purge);
    }
    return exists;
  }

  /**
   * Spark passes the new name as it was typed: perhaps without a namespace, or with the catalog.
   */
  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    TableName source = existing(from).name();
    String[] namespace = to.namespace();
    if (namespace.length == 2 && namespace[0].equalsIgnoreCase(name())) {
      namespace = new String[] {namespace[1]};
    }
    try {
      warehouse()
          .rename(
              source,
              new TableName(
                  namespace.length == 0 ? source.namespace() : onlyPart(namespace), to.name()));
    } catch (TableExistsException taken) {
      throw new TableAlreadyExistsException(to);
    }
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier identifier) {
    return Procedures.load(this, identifier);
  }

  /** Implements a method that {@link ProcedureCatalog} has from Spark 4.1 on. */
  public Identifier[] listProcedures(String[] namespace) {
    return Procedures.list(namespace);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return namespace.length == 0
        ? new Identifier[] {Identifier.of(namespace, BucketFunction.NAME)}
        : new Identifier[0];
  }

  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    if (!identifier.name().equalsIgnoreCase(BucketFunction.NAME)) {
      throw new NoSuchFunctionException(identifier);
    }
    return new BucketFunction();
  }
}
