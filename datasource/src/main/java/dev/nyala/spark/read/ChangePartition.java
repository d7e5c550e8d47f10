package dev.nyala.spark.read;

import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.ChangeType;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.read.InputPartition;
import org.jspecify.annotations.Nullable;

/** The net changes of one tablet, with a last column that says how each row changed. */
public record ChangePartition(ChangeScan scan) implements BatchPartition {
  public static final Column CHANGE_TYPE =
      Column.of("_change_type", ColumnType.Scalar.STRING).withNullable(false);

  private static final List<byte[]> LABELS =
      Arrays.stream(ChangeType.values())
          .map(type -> type.name().toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8))
          .toList();

  public static InputPartition[] of(List<ChangeScan> scans) {
    return scans.stream().map(ChangePartition::new).toArray(InputPartition[]::new);
  }

  /** The columns, then the type of change. */
  public static List<Column> withChangeType(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(CHANGE_TYPE)).toList();
  }

  @Override
  public String[] preferredLocations() {
    return scan.hosts().toArray(String[]::new);
  }

  @Override
  public List<ColumnType> types() {
    return withChangeType(scan.columns()).stream().map(Column::type).toList();
  }

  @Override
  public BatchReader open(Progress progress) {
    BatchReader changes = scan.open();
    BytesVector labels = new BytesVector(0);
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        Batch batch = changes.next();
        if (batch == null) {
          return null;
        }
        int last = batch.width() - 1;
        labels.clear();
        for (int row = 0; row < batch.size(); row++) {
          labels.add(LABELS.get((int) ((LongVector) batch.vector(last)).get(row)));
        }
        Vector[] vectors = new Vector[batch.width()];
        Arrays.setAll(vectors, i -> i == last ? labels : batch.vector(i));
        progress.rows += batch.size();
        return new Batch(vectors, batch.size());
      }

      @Override
      public void close() {
        changes.close();
      }
    };
  }
}
