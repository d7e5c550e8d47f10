package dev.nyala.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.RefusedRowsException;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @TempDir Path directory;

  @Test
  void anUndroppedTableHasItsRowsAndTakesAnyExpiry() {
    Store store = Store.open(directory.toString());
    store.createTable("t", TestTables.KV).write(Mutation.insert(Map.of("k", 1, "v", "one")));
    store.dropTable("t");

    Table table = store.undropTable("t");
    table.expire(Instant.MAX);

    assertThat(table.get(1).orElseThrow().values()).containsExactly(1, "one");
  }

  @Test
  void anInsertBringsNoIdEvenAmongOtherOperations() {
    TableSpec spec =
        TableSpec.builder()
            .column("k", ColumnType.Scalar.INT)
            .primaryKey("k")
            .nonUniqueKey(true)
            .build();
    Table table = Store.open(directory.toString()).createTable("t", spec);
    table.write(Mutation.insert(Map.of("k", 1)));

    assertThatThrownBy(
            () ->
                table.write(
                    Mutation.delete(Map.of("k", 1, "auto_incrementing_id", 1)),
                    Mutation.insert(Map.of("k", 2, "auto_incrementing_id", 5))))
        .isInstanceOf(RefusedRowsException.class);
  }
}
