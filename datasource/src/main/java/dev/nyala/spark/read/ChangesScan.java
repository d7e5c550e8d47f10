package dev.nyala.spark.read;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.scan.Changes;
import dev.nyala.schema.Column;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.session.Options;
import dev.nyala.spark.stream.TableStream;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;

/** The net changes of a table, up to the source's version. */
public final class ChangesScan implements SupportsPushDownRequiredColumns, Scan, Batch {
  private final ScanSource source;
  private final Options options;
  private List<String> names;

  public ChangesScan(ScanSource source, Options options) {
    this.source = source;
    this.options = options;
    this.names = source.shown().stream().map(Column::name).toList();
  }

  @Override
  public void pruneColumns(StructType required) {
    names =
        Arrays.stream(required.fieldNames())
            .filter(name -> !name.equals(ChangePartition.CHANGE_TYPE.name()))
            .toList();
  }

  @Override
  public Scan build() {
    return this;
  }

  private List<Column> columns() {
    return names.stream().map(source::column).toList();
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.schema(ChangePartition.withChangeType(columns()));
  }

  @Override
  public String description() {
    return "nyala changes up to version " + source.snapshot().version();
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return new TableStream(source, columns(), options, checkpoint);
  }

  @Override
  public InputPartition[] planInputPartitions() {
    long after =
        options
            .number(ReadOptions.AFTER_VERSION)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "A read of the changes of table '%s' has no start. Set afterVersion to the last version that you have seen."
                            .formatted(source.table().name())));
    return ChangePartition.of(
        Changes.between(source.table(), source.table().at(after), source.snapshot(), columns()));
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return BatchReaders.FACTORY;
  }
}
