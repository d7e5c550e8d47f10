package dev.nyala.spark.rowlevel;

import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableName;
import dev.nyala.spark.write.RowLayout;
import dev.nyala.spark.write.StagedRows;
import dev.nyala.spark.write.StagerFactory;
import dev.nyala.spark.write.WriteReport;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation.Command;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The write of a {@link KeyedOperation}. It asks for no shuffle and no sort. */
final class KeyedWrite implements DeltaWrite, DeltaBatchWrite {
  private final SparkSession spark;
  private final TableName table;
  private final Schema schema;
  private final Write write;
  private final WriteReport report = new WriteReport();

  KeyedWrite(SparkSession spark, StoredTable table, Snapshot scanned, Command command) {
    this.spark = spark;
    this.table = table.name();
    this.schema = scanned.schema();
    List<Column> columns =
        command == Command.DELETE ? schema.keyColumns() : withGeneratedIdLast(schema);
    this.write =
        Write.to(table, scanned)
            .columns(columns.stream().map(Column::name).toList())
            .operationPerRow()
            .readAt(scanned)
            .label(command.name().toLowerCase(Locale.ROOT))
            .begin();
  }

  /** Spark's rows lack the generated id, which it knows only as a part of the row's key. */
  private static List<Column> withGeneratedIdLast(Schema schema) {
    return schema.columns().stream()
        .sorted(Comparator.comparing(column -> column.name().equals(Schema.AUTO_INCREMENTING_ID)))
        .toList();
  }

  @Override
  public DeltaBatchWrite toBatch() {
    return this;
  }

  @Override
  public String toString() {
    return "nyala " + table;
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return WriteReport.metrics();
  }

  @Override
  public CustomTaskMetric[] reportDriverMetrics() {
    return report.readings();
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    List<Column> columns = write.columns();
    return new Factory(
        new StagerFactory(write.plan(), RowLayout.withOperations(table.toString(), columns)),
        schema.keyColumns().stream().mapToInt(columns::indexOf).toArray(),
        schema.autoIncrementing());
  }

  /** Each attempt writes files of its own, and only one attempt's message is committed. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    report.commit(spark, table, write, messages);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    write.abort(StagedRows.of(messages));
  }

  private record Factory(StagerFactory stagers, int[] keyPlaces, boolean hasGeneratedId)
      implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partition, long task) {
      return new KeyedWriter(
          stagers.createWriter(partition, task),
          stagers.layout().types(),
          keyPlaces,
          hasGeneratedId);
    }
  }
}
