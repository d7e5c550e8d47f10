package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.Predicates;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.rowlevel.KeyedOperation;
import dev.nyala.spark.write.Destination;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsAtomicPartitionManagement;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table that a catalog names. Spark resolves writes to it, and finds its cached rows by equality.
 */
public final class CatalogTable extends NyalaTable
    implements SupportsAtomicPartitionManagement, SupportsRowLevelOperations, SupportsDeleteV2 {
  private final String catalog;
  private final @Nullable List<Column> narrowed;

  private CatalogTable(
      String catalog,
      Warehouse warehouse,
      StoredTable stored,
      Snapshot snapshot,
      boolean pinned,
      @Nullable List<Column> narrowed) {
    super(warehouse, stored, snapshot, pinned);
    this.catalog = catalog;
    this.narrowed = narrowed;
  }

  public static CatalogTable of(String catalog, Warehouse warehouse, StoredTable stored) {
    return new CatalogTable(catalog, warehouse, stored, stored.latest(), false, null);
  }

  @Override
  public CatalogTable at(Snapshot version) {
    return new CatalogTable(catalog, warehouse(), stored(), version, true, narrowed);
  }

  /** The same table with only these columns, for a write that leaves out the others. */
  public CatalogTable narrowedTo(List<String> names) {
    StoredTable stored = stored();
    List<Column> columns =
        stored.explained(
            () ->
                names.stream()
                    .map(name -> snapshot().schema().column(name).withNullable(true))
                    .toList());
    if (Set.copyOf(columns).size() < columns.size()) {
      throw new InvalidInputException(
          "Table '%s': the column list %s names a column twice. Name each once."
              .formatted(stored.name(), names));
    }
    return new CatalogTable(catalog, warehouse(), stored, snapshot(), false, columns);
  }

  @Override
  public String name() {
    return catalog + "." + super.name();
  }

  /** As in Impala, the generated id is hidden, so that INSERT needs no column list. */
  @Override
  List<Column> visibleColumns() {
    if (narrowed != null) {
      return narrowed;
    }
    return super.visibleColumns().stream()
        .filter(column -> !hidesId() || !column.name().equals(Schema.AUTO_INCREMENTING_ID))
        .toList();
  }

  private boolean hidesId() {
    return narrowed == null && snapshot().schema().autoIncrementing();
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    MetadataColumn id =
        new Hidden(
            Schema.AUTO_INCREMENTING_ID, DataTypes.LongType, "Tells apart rows with the same key");
    return Stream.concat(
            Arrays.stream(super.metadataColumns()), hidesId() ? Stream.of(id) : Stream.empty())
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return withBatchWrites(super.capabilities());
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new KeyedOperation(this, info.command());
  }

  /** A DELETE that storage can run alone sends no row through Spark. */
  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return Predicates.exact(predicates, snapshot().schema()).isPresent();
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    Filter filter = Predicates.exact(predicates, snapshot().schema()).orElseThrow();
    Destination.of(stored())
        .with(write -> write.overwrite(filter).label("delete"))
        .commitWithoutRows(SparkSession.active());
  }

  @Override
  public Transform[] partitioning() {
    return Transforms.of(snapshot().definition());
  }

  @Override
  public Map<String, String> properties() {
    return TableSpecs.properties(snapshot().shape());
  }

  @Override
  public StructType partitionSchema() {
    return SparkTypes.schema(snapshot().definition().rangeColumns());
  }

  @Override
  public void createPartitions(InternalRow[] partitions, Map<String, String>[] properties) {
    if (Arrays.stream(properties).anyMatch(some -> !some.isEmpty())) {
      throw noPartitionProperties();
    }
    new HivePartitions(stored()).add(partitions);
  }

  @Override
  public boolean dropPartitions(InternalRow[] partitions) {
    new HivePartitions(stored()).drop(partitions);
    return true;
  }

  @Override
  public boolean truncatePartition(InternalRow partition) {
    return truncatePartitions(new InternalRow[] {partition});
  }

  @Override
  public boolean truncatePartitions(InternalRow[] partitions) {
    new HivePartitions(stored()).truncate(partitions);
    return true;
  }

  @Override
  public InternalRow[] listPartitionIdentifiers(String[] names, InternalRow values) {
    return new HivePartitions(stored()).list(names, values);
  }

  @Override
  public Map<String, String> loadPartitionMetadata(InternalRow partition) {
    return Map.of();
  }

  @Override
  public void replacePartitionMetadata(InternalRow partition, Map<String, String> properties) {
    throw noPartitionProperties();
  }

  private InvalidInputException noPartitionProperties() {
    return new InvalidInputException(
        "A partition of table '%s' has no location or properties of its own. Leave them out."
            .formatted(name()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CatalogTable that
        && identity().equals(that.identity())
        && visibleColumns().equals(that.visibleColumns());
  }

  @Override
  public int hashCode() {
    return identity().hashCode();
  }
}
