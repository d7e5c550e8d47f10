package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Vectors as objects that can be compared: Long, Bytes, and List for lists and structs. */
final class Cells {
  private Cells() {}

  static List<List<Object>> rows(Batch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                IntStream.range(0, batch.width())
                    .mapToObj(column -> of(batch.vector(column), row))
                    .toList())
        .toList();
  }

  static List<List<Object>> rows(FileScan scan) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
      assertThat(batch.size()).isBetween(1, 4096);
      rows.addAll(rows(batch));
    }
    return rows;
  }

  static List<Integer> positions(FileScan scan) {
    List<Integer> positions = new ArrayList<>();
    for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
      assertThat(batch.size()).isBetween(1, 4096);
      Arrays.stream(scan.positions(), 0, batch.size()).forEach(positions::add);
    }
    return positions;
  }

  /** Names the first row that differs, where AssertJ would print them all. */
  static void assertSameRows(List<?> actual, List<?> expected) {
    for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
      if (!actual.get(row).equals(expected.get(row))) {
        assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
      }
    }
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
  }

  static Object of(Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof ListVector list) {
      return IntStream.range(0, list.length(row))
          .mapToObj(i -> of(list.elements(), list.start(row) + i))
          .toList();
    }
    if (vector instanceof StructVector struct) {
      return IntStream.range(0, struct.fieldCount())
          .mapToObj(i -> of(struct.field(i), row))
          .toList();
    }
    return vector instanceof LongVector longs
        ? (Object) longs.get(row)
        : ((BytesVector) vector).get(row);
  }

  /** A batch of Java values, which a function gives for each row. */
  static Batch batch(List<Column> columns, int rows, IntFunction<List<?>> values) {
    Batch batch = Batch.of(columns, rows);
    for (int row = 0; row < rows; row++) {
      List<?> cells = values.apply(row);
      for (int i = 0; i < columns.size(); i++) {
        if (cells.get(i) == null) {
          batch.vector(i).appendNull();
        } else {
          Values.append(batch.vector(i), columns.get(i).type(), cells.get(i));
        }
      }
    }
    batch.setSize(rows);
    return batch;
  }
}
