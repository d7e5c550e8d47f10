package dev.nyala.spark.rowlevel;

import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.spark.convert.SparkTypes;
import dev.nyala.spark.write.RowStager;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.DataType;

/**
 * Stages one task's deletes, updates and inserts as rows of one format, each with its operation.
 */
final class KeyedWriter implements DeltaWriter<InternalRow> {
  private final RowStager stager;
  private final int[] keyPlaces;
  private final DataType[] keyTypes;
  private final boolean hasGeneratedId;
  private final GenericInternalRow keyOnly;
  private final GenericInternalRow generatedId = new GenericInternalRow(1);
  private final JoinedRow withId = new JoinedRow();

  /** The key's places are among the types; a generated id is the last of both. */
  KeyedWriter(RowStager stager, List<ColumnType> types, int[] keyPlaces, boolean hasGeneratedId) {
    this.stager = stager;
    this.keyPlaces = keyPlaces.clone();
    this.keyTypes =
        Arrays.stream(keyPlaces)
            .mapToObj(types::get)
            .map(SparkTypes::inRows)
            .toArray(DataType[]::new);
    this.hasGeneratedId = hasGeneratedId;
    this.keyOnly = new GenericInternalRow(types.size());
  }

  @Override
  public void delete(InternalRow metadata, InternalRow key) {
    for (int i = 0; i < keyPlaces.length; i++) {
      keyOnly.update(keyPlaces[i], key.get(i, keyTypes[i]));
    }
    stager.write(keyOnly, Operation.DELETE);
  }

  /** Storage applies deletes first, so rows may move onto each other's keys. */
  @Override
  public void update(InternalRow metadata, InternalRow key, InternalRow row) {
    if (!keepsKey(key, row)) {
      delete(metadata, key);
      insert(row);
    } else if (hasGeneratedId) {
      generatedId.update(0, key.getLong(keyPlaces.length - 1));
      stager.write(withId.apply(row, generatedId), Operation.UPDATE);
    } else {
      stager.write(row, Operation.UPDATE);
    }
  }

  private boolean keepsKey(InternalRow key, InternalRow row) {
    for (int i = 0; i < keyPlaces.length - (hasGeneratedId ? 1 : 0); i++) {
      if (!Objects.deepEquals(key.get(i, keyTypes[i]), row.get(keyPlaces[i], keyTypes[i]))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void insert(InternalRow row) {
    generatedId.setNullAt(0);
    stager.write(hasGeneratedId ? withId.apply(row, generatedId) : row, Operation.INSERT);
  }

  /** Spark's own plans send no such rows to this connector; {@link UpsertShortcut} does. */
  @Override
  public void reinsert(InternalRow metadata, InternalRow row) {
    stager.write(row, Operation.UPSERT);
  }

  @Override
  public WriterCommitMessage commit() {
    return stager.commit();
  }

  @Override
  public void abort() {
    stager.abort();
  }

  @Override
  public void close() {
    stager.close();
  }
}
