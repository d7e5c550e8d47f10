package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.read.NyalaScanBuilder;
import dev.nyala.spark.read.PlannedQuery;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.read.ScanSource;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.write.Destination;
import dev.nyala.spark.write.NyalaWriteBuilder;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TruncatableTable;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table as Spark sees it. Unless it is pinned to a version, each query reads the latest. */
public sealed class NyalaTable
    implements SupportsRead, SupportsWrite, SupportsMetadataColumns, TruncatableTable
    permits CatalogTable, LoadedTable {
  public static final String FORMAT = "nyala";

  private final Warehouse warehouse;
  private final StoredTable stored;
  private final Snapshot snapshot;
  private final boolean pinned;
  private final ZoneId zone = Sessions.zone();

  NyalaTable(Warehouse warehouse, StoredTable stored, Snapshot snapshot, boolean pinned) {
    this.warehouse = warehouse;
    this.stored = stored;
    this.snapshot = snapshot;
    this.pinned = pinned;
  }

  /** The table for {@code format("nyala")}. */
  public static NyalaTable of(Warehouse warehouse, StoredTable stored) {
    return new NyalaTable(warehouse, stored, stored.latest(), false);
  }

  /** The same table, always read at that version. */
  public NyalaTable at(Snapshot version) {
    return new NyalaTable(warehouse, stored, version, true);
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  /** If the table was dropped and created again since it was loaded, this is the new one. */
  public StoredTable stored() {
    return pinned || !stored.log().latest().isDropped()
        ? stored
        : warehouse.find(stored.name()).orElse(stored);
  }

  /** The version that gave the table its columns. */
  public Snapshot snapshot() {
    return snapshot;
  }

  /** Tells this table and version from all others. */
  final List<Object> identity() {
    return List.of(stored.files().directory().describe(""), pinned ? snapshot.version() : -1L);
  }

  @Override
  public String name() {
    return stored.name().toString();
  }

  /** The columns that {@code *} stands for. */
  List<Column> visibleColumns() {
    return snapshot.schema().columns();
  }

  @Override
  public org.apache.spark.sql.connector.catalog.Column[] columns() {
    return visibleColumns().stream()
        .map(SparkColumns::toSpark)
        .toArray(org.apache.spark.sql.connector.catalog.Column[]::new);
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 still requires it.
  public StructType schema() {
    return CatalogV2Util.v2ColumnsToStructType(columns());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {
      new Hidden(ScanSource.TABLET.name(), DataTypes.StringType, "The row's tablet")
    };
  }

  @Override
  public Set<TableCapability> capabilities() {
    // Without a capability for batch writes, Spark hands save() to NyalaSource in every mode.
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.MICRO_BATCH_READ,
        TableCapability.STREAMING_WRITE,
        TableCapability.TRUNCATE);
  }

  static Set<TableCapability> withBatchWrites(Set<TableCapability> others) {
    Set<TableCapability> capabilities = EnumSet.copyOf(others);
    Collections.addAll(
        capabilities,
        TableCapability.BATCH_WRITE,
        TableCapability.V1_BATCH_WRITE,
        TableCapability.OVERWRITE_BY_FILTER,
        TableCapability.OVERWRITE_DYNAMIC);
    return capabilities;
  }

  /** The table at the version that the query being planned reads. */
  public ScanSource source() {
    if (pinned) {
      return sourceAt(stored, snapshot);
    }
    Snapshot latest = PlannedQuery.current().versionOf(stored);
    StoredTable current = latest.isDropped() ? stored() : stored;
    return sourceAt(current, latest.isDropped() ? current.latest() : latest);
  }

  private ScanSource sourceAt(StoredTable table, Snapshot version) {
    return new ScanSource(
        table, version, snapshot.schema().columns(), List.of(zone, Sessions.zone()));
  }

  @Override
  public NyalaScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
    Options options = ReadOptions.checked(given);
    if (options.flag(ReadOptions.READ_CHANGES)) {
      throw new InvalidInputException(
          "Changes have a column more than table '%s', so they are not read by its name. Use format(\"nyala\").option(\"table\", \"%s\").load()."
              .formatted(name(), stored.name()));
    }
    NyalaScanBuilder builder = new NyalaScanBuilder(source(), options);
    // Spark prunes no columns for a stream, which must not get the hidden ones.
    builder.pruneColumns(SparkTypes.schema(visibleColumns()));
    return builder;
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new NyalaWriteBuilder(stored(), info);
  }

  @Override
  public boolean truncateTable() {
    Destination.of(stored())
        .with(write -> write.overwrite(Filter.ALL).label("truncate"))
        .commitWithoutRows(SparkSession.active());
    return true;
  }

  /** A column that a query gets only by naming it. */
  record Hidden(String name, DataType dataType, String comment) implements MetadataColumn {
    @Override
    public boolean isNullable() {
      return false;
    }
  }
}
