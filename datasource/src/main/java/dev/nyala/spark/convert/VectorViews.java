package dev.nyala.spark.convert;

import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Shows storage's batches to Spark without copying their values. */
public final class VectorViews {
  private final List<ColumnType> types;
  private final List<DataType> sparkTypes;

  public VectorViews(List<ColumnType> types) {
    this.types = types;
    this.sparkTypes = types.stream().map(SparkTypes::inRows).toList();
  }

  /** A view that is valid until the batch changes. */
  public ColumnarBatch of(Batch batch) {
    ColumnVector[] views = new ColumnVector[types.size()];
    Arrays.setAll(views, i -> VectorView.of(batch.vector(i), sparkTypes.get(i)));
    return new ColumnarBatch(views, batch.size());
  }

  /** Copies of the batch's rows. */
  public List<InternalRow> rows(Batch batch) {
    ColumnarBatch view = of(batch);
    return IntStream.range(0, batch.size()).mapToObj(row -> view.getRow(row).copy()).toList();
  }
}
