package dev.nyala.spark.rowlevel;

import dev.nyala.error.WriteConflictException;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.SparkColumns;
import dev.nyala.spark.read.NyalaScanBuilder;
import dev.nyala.spark.read.ReadOptions;
import dev.nyala.spark.read.ScanSource;
import dev.nyala.spark.table.NyalaTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE, DELETE or MERGE. Spark finds the rows and names each by its primary key; the commit
 * fails if one of those keys changed after the snapshot that was read.
 */
public final class KeyedOperation implements SupportsDelta {
  private final NyalaTable table;
  private final Command command;
  private @Nullable ScanSource source;

  public KeyedOperation(NyalaTable table, Command command) {
    this.table = table;
    this.command = command;
  }

  @Override
  public Command command() {
    return command;
  }

  Schema schema() {
    return table.snapshot().schema();
  }

  /** The version that the whole statement reads, its subqueries included. */
  private ScanSource source() {
    if (source == null) {
      source = table.source();
    }
    return source;
  }

  @Override
  public NamedReference[] rowId() {
    return schema().keyColumns().stream()
        .map(SparkColumns::reference)
        .toArray(NamedReference[]::new);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new NyalaScanBuilder(source(), ReadOptions.checked(options));
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    ScanSource read = source();
    if (!read.snapshot().schema().equals(schema())) {
      throw new WriteConflictException(
          "The columns of table '%s' changed while the %s was planned. Run it again."
              .formatted(table.name(), command));
    }
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new KeyedWrite(SparkSession.active(), read.table(), read.snapshot(), command);
      }
    };
  }
}
