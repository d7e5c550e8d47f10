package dev.nyala.spark.write;

import dev.nyala.internal.io.FileStores;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.session.Stores;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;

/** A write that has begun, for rows that need no cast. It ends with one commit or one abort. */
public final class PreparedWrite implements BatchWrite {
  private final SparkSession spark;
  private final StoredTable table;
  private final Write write;
  private final StagerFactory factory;
  private final WriteReport report;

  private PreparedWrite(
      SparkSession spark, StoredTable table, Write write, RowLayout layout, WriteReport report) {
    this.spark = spark;
    this.table = table;
    this.write = write;
    this.factory = new StagerFactory(write.plan(), layout);
    this.report = report;
  }

  /** Matches the rows' columns with the table's by name, checks their types, and begins. */
  public static PreparedWrite of(
      SparkSession spark,
      Destination destination,
      StructType rows,
      WriteOptions options,
      WriteReport report) {
    StoredTable table = destination.table();
    Snapshot latest = table.latest();
    Schema schema = destination.schema(latest);
    ColumnMatch match = table.explained(() -> withoutCasts(ColumnMatch.of(rows, schema, options)));
    Write.Builder builder =
        destination
            .builder(latest)
            .columns(match.pairs().stream().map(pair -> pair.column().name()).toList())
            .ignoreNull(options.ignoreNull())
            .alter(match.added().stream().<Alteration>map(Alteration.AddColumn::new).toList());
    // The inserts of a change read bring their generated ids.
    builder =
        match.operationField() >= 0
            ? builder.operationPerRow().keepIds()
            : builder.operation(options.operation());
    if (options.badRowsPath().isPresent()) {
      builder =
          builder.badRows(
              FileStores.open(
                  options.badRowsPath().get(), Stores.hadoopConf(spark, options.given())));
    }
    if (options.epoch().isPresent()) {
      builder = builder.epoch(options.epoch().get().application(), options.epoch().get().number());
    }
    RowLayout layout =
        new RowLayout(
            table.name().toString(),
            match.pairs().stream().mapToInt(ColumnMatch.Pair::place).toArray(),
            match.pairs().stream()
                .map(pair -> SparkTypes.fromSpark(pair.field().dataType()))
                .toList(),
            match.operationField(),
            match.operationField() >= 0);
    return new PreparedWrite(
        spark, table, destination.settings().apply(builder).begin(), layout, report);
  }

  private static ColumnMatch withoutCasts(ColumnMatch match) {
    if (match.needingCast().isPresent()) {
      throw ColumnMatch.mismatch(match.needingCast().get());
    }
    return match;
  }

  public StagerFactory writerFactory() {
    return factory;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return factory;
  }

  /** Each attempt writes files of its own, and only one attempt's message is committed. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    report.commit(spark, table.name(), write, messages);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    write.abort(StagedRows.of(messages));
  }
}
