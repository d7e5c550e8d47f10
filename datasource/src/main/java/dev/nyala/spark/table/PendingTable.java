package dev.nyala.spark.table;

import dev.nyala.internal.definition.TableProperties;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableName;
import dev.nyala.schema.TableSpec;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.sql.CreateStatement;
import dev.nyala.spark.write.DataFrameWrite;
import dev.nyala.spark.write.Destination;
import dev.nyala.spark.write.NyalaWrite;
import dev.nyala.spark.write.WriteOptions;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/**
 * The target of CREATE or REPLACE TABLE, with or without AS. It takes effect in one step. The
 * definition is completed last, because saveAsTable gives the key among the write's options.
 */
public final class PendingTable implements StagedTable, SupportsWrite {
  private final Warehouse warehouse;
  private final TableName name;
  private final List<Column> columns;
  private final Transform[] transforms;
  private final Map<String, String> properties;
  private final Optional<StoredTable> replaced;
  private boolean written;

  public PendingTable(
      Warehouse warehouse,
      TableName name,
      List<Column> columns,
      Transform[] transforms,
      Map<String, String> properties,
      Optional<StoredTable> replaced) {
    this.warehouse = warehouse;
    this.name = name;
    this.columns = columns;
    this.transforms = transforms.clone();
    this.properties = new HashMap<>(properties);
    this.replaced = replaced;
  }

  @Override
  public String name() {
    return name.toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 still requires it.
  public StructType schema() {
    return SparkTypes.schema(columns);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_WRITE, TableCapability.V1_BATCH_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    properties.putAll(new Options(info.options()).select(WriteOptions.TABLE_PROPERTIES));
    NyalaWrite write = new NyalaWrite(new Load(), info);
    return new SupportsTruncate() {
      @Override
      public WriteBuilder truncate() {
        return this;
      }

      @Override
      public NyalaWrite build() {
        return write;
      }
    };
  }

  @Override
  public void commitStagedChanges() {
    if (written) {
      return;
    } else if (replaced.isPresent()) {
      replacement().commitWithoutRows(SparkSession.active());
    } else {
      warehouse.create(name, spec());
    }
  }

  /** A failed write has already removed what it made. */
  @Override
  public void abortStagedChanges() {}

  /** A replacement that states neither a key nor partitions keeps those of the table. */
  private TableSpec spec() {
    Map<String, String> all = new HashMap<>();
    if (replaced.isPresent()
        && transforms.length == 0
        && !CreateStatement.isCarriedBy(properties)
        && new Options(properties).select(TableProperties.STRUCTURAL).isEmpty()) {
      all.putAll(TableProperties.of(replaced.get().latest().shape().toSpec()));
    }
    all.putAll(properties);
    return TableSpecs.of(name, columns, transforms, all);
  }

  private Destination replacement() {
    return new Destination(replaced.orElseThrow(), spec(), UnaryOperator.identity());
  }

  private final class Load implements NyalaWrite.Target {
    @Override
    public Destination destination() {
      return replacement();
    }

    @Override
    public void write(DataFrameWrite rows) {
      if (replaced.isPresent()) {
        rows.into(destination());
        NewTable.balance(replaced.get(), rows);
      } else {
        new NewTable(warehouse, name, spec()).createWith(rows);
      }
      written = true;
    }
  }
}
