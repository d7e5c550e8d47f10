package dev.nyala.spark.read;

import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.convert.VectorViews;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** A few rows that the driver has at hand, so that the query needs no job. */
final class DriverScan implements LocalScan {
  private final List<Column> columns;
  private final Supplier<List<InternalRow>> rows;

  DriverScan(List<Column> columns, Supplier<List<InternalRow>> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  /** The rows of a short list of keys. */
  static DriverScan lookup(List<Column> columns, ScanPlan plan) {
    VectorViews views = new VectorViews(columns.stream().map(Column::type).toList());
    return new DriverScan(
        columns,
        () -> {
          List<InternalRow> found = new ArrayList<>();
          for (TabletScan scan : plan.scans()) {
            try (BatchReader reader = scan.open()) {
              for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                found.addAll(views.rows(batch));
              }
            }
          }
          return found;
        });
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.schema(columns);
  }

  @Override
  public InternalRow[] rows() {
    return rows.get().toArray(InternalRow[]::new);
  }
}
