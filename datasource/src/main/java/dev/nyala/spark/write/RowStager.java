package dev.nyala.spark.write;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.internal.write.StagePlan;
import dev.nyala.internal.write.Stager;
import dev.nyala.schema.Operation;
import dev.nyala.spark.convert.VectorFiller;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Gathers one task's rows into batches, and stages them. Closing it unfinished deletes its files.
 */
public final class RowStager implements DataWriter<InternalRow> {
  private static final int BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 4 << 20;

  /** Adding up the vectors' sizes for every row would cost more than copying it. */
  private static final int ROWS_PER_SIZE_CHECK = 32;

  private final int[] places;
  private final int operationField;
  private final VectorFiller[] fillers;
  private final LongVector operations = new LongVector(0);
  private final OperationNames names;
  private final Batch batch;
  private final Stager stager;

  public RowStager(StagePlan plan, RowLayout layout, int partition) {
    places = layout.places();
    operationField = layout.operationField();
    Vector[] vectors = new Vector[places.length + (layout.operationPerRow() ? 1 : 0)];
    Arrays.setAll(
        vectors, i -> i < layout.types().size() ? Vector.of(layout.types().get(i), 0) : operations);
    fillers =
        IntStream.range(0, places.length)
            .mapToObj(i -> new VectorFiller(layout.types().get(i), vectors[i]))
            .toArray(VectorFiller[]::new);
    names = new OperationNames(layout.table());
    batch = new Batch(vectors, 0);
    stager = plan.open(partition);
  }

  @Override
  public void write(InternalRow row) {
    if (operationField >= 0) {
      operations.add(
          names
              .of(row.isNullAt(operationField) ? null : row.getUTF8String(operationField))
              .ordinal());
    }
    addColumns(row);
  }

  /** Adds a row of a layout whose operations the caller gives. */
  public void write(InternalRow row, Operation operation) {
    operations.add(operation.ordinal());
    addColumns(row);
  }

  private void addColumns(InternalRow row) {
    for (int i = 0; i < fillers.length; i++) {
      fillers[i].add(row, places[i]);
    }
    int size = batch.size() + 1;
    batch.setSize(size);
    if (size == BATCH_ROWS || (size % ROWS_PER_SIZE_CHECK == 0 && batch.byteSize() > BATCH_BYTES)) {
      flush();
    }
  }

  /** Adds rows a column at a time. */
  void write(ColumnarBatch rows) {
    for (int i = 0; i < fillers.length; i++) {
      fillers[i].add(rows.column(places[i]), rows.numRows());
    }
    for (int row = 0; operationField >= 0 && row < rows.numRows(); row++) {
      ColumnVector texts = rows.column(operationField);
      operations.add(names.of(texts.isNullAt(row) ? null : texts.getUTF8String(row)).ordinal());
    }
    batch.setSize(batch.size() + rows.numRows());
    flush();
  }

  private void flush() {
    if (batch.size() > 0) {
      stager.add(batch);
      batch.clear();
    }
  }

  @Override
  public StagedRows commit() {
    flush();
    return new StagedRows(stager.finish());
  }

  @Override
  public void abort() {
    close();
  }

  @Override
  public void close() {
    stager.close();
  }
}
