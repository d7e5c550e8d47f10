package dev.nyala.spark.table;

import dev.nyala.error.InvalidInputException;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.read.ChangePartition;
import dev.nyala.spark.read.ChangesScan;
import dev.nyala.spark.read.ReadOptions;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table's rows with a last column that says how each changed. */
public final class ChangesTable implements SupportsRead {
  private final NyalaTable table;

  public ChangesTable(NyalaTable table) {
    this.table = table;
    if (table.snapshot().schema().find(ChangePartition.CHANGE_TYPE.name()).isPresent()) {
      throw new InvalidInputException(
          "Table '%s' has a column _change_type, which is the name that a read of changes adds. Rename the column."
              .formatted(table.name()));
    }
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 still requires it.
  public StructType schema() {
    return SparkTypes.schema(ChangePartition.withChangeType(table.visibleColumns()));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new ChangesScan(table.source(), ReadOptions.checked(options));
  }
}
