package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.PackedRows;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedRowsTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void everyTypeComesBackByItsKey(long seed) {
    RandomRows random = new RandomRows(seed);
    List<Column> columns = random.columns(6);
    Batch rows = random.rows(columns, 200);
    BytesVector keys = new BytesVector(rows.size());
    ByteSink packed = new ByteSink();
    for (int row = 0; row < rows.size(); row++) {
      keys.add(Bytes.utf8("k".repeat(row)).toArray());
      PackedRows.pack(keys, rows, row, packed);
    }

    Batch found = Batch.of(columns, 0);
    for (int row = 0; row < rows.size(); row++) {
      assertThat(PackedRows.unpack(packed.data(), packed.size(), keys.get(row), found))
          .isEqualTo(row);
    }
    assertThat(PackedRows.unpack(packed.data(), packed.size(), Bytes.utf8("x"), found))
        .isEqualTo(-1);
    assertThat(Cells.rows(found)).isEqualTo(Cells.rows(rows));
  }
}
