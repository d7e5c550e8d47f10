package dev.nyala.spark.table;

import dev.nyala.error.NoSuchTableException;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.schema.TableName;
import dev.nyala.spark.write.NyalaWriteBuilder;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table that does not exist yet: a write may create it, and a read says that it is missing. */
public final class AbsentTable implements SupportsRead, SupportsWrite {
  private final Warehouse warehouse;
  private final TableName name;
  private final StructType rows;
  private final Transform[] transforms;

  public AbsentTable(Warehouse warehouse, TableName name, StructType rows, Transform[] transforms) {
    this.warehouse = warehouse;
    this.name = name;
    this.rows = rows;
    this.transforms = transforms.clone();
  }

  /** The table that the options of a write describe. Without a key, they meant an existing one. */
  public NewTable described(Map<String, String> options) {
    if (!TableSpecs.namesKey(options)) {
      try {
        warehouse.table(name);
      } catch (NoSuchTableException missing) {
        throw new NoSuchTableException(
            missing.getMessage() + " To have this write create it, give the option primary_key.");
      }
    }
    return new NewTable(warehouse, name, TableSpecs.forRows(name, rows, transforms, options));
  }

  @Override
  public String name() {
    return name.toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 still requires it.
  public StructType schema() {
    return rows;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ, TableCapability.STREAMING_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return NyalaTable.of(warehouse, warehouse.table(name)).newScanBuilder(options);
  }

  /** Only a stream comes this way. */
  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new NyalaWriteBuilder(
        warehouse
            .find(name)
            .orElseGet(() -> warehouse.create(name, described(info.options()).spec())),
        info);
  }
}
