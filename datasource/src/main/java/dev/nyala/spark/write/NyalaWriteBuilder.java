package dev.nyala.spark.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.write.Write;
import dev.nyala.spark.convert.Predicates;
import java.util.Arrays;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;

/** Takes from Spark which of a table's rows a write replaces. */
public final class NyalaWriteBuilder
    implements SupportsOverwriteV2, SupportsDynamicOverwrite, SupportsStreamingUpdateAsAppend {
  private final LogicalWriteInfo info;
  private Destination destination;

  public NyalaWriteBuilder(StoredTable table, LogicalWriteInfo info) {
    this.info = info;
    this.destination = Destination.of(table);
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    StoredTable table = destination.table();
    Filter filter =
        Predicates.exact(predicates, table.latest().schema())
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        ("Table '%s' cannot overwrite the rows where %s. Compare columns with constants, and join the tests"
                                + " with AND, OR and NOT; for anything else, use MERGE.")
                            .formatted(table.name(), Arrays.toString(predicates))));
    destination = destination.with(write -> write.overwrite(filter));
    return this;
  }

  @Override
  public WriteBuilder truncate() {
    return overwrite(new Predicate[0]);
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    destination = destination.with(Write.Builder::overwriteTouchedRanges);
    return this;
  }

  @Override
  public NyalaWrite build() {
    Destination built = destination;
    return new NyalaWrite(() -> built, info);
  }
}
