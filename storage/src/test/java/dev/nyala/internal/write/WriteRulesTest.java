package dev.nyala.internal.write;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Mutation;
import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.error.RefusedRowsException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.parquet.ParquetFile;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Limits;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** What writes accept and refuse. */
class WriteRulesTest extends TableFixture {
  private static final TableSpec XY = KV.toBuilder().column("w", ColumnType.Scalar.STRING).build();

  @Test
  void aDuplicateKeyFailsTheWholeWriteAndNamesTheRemedy() {
    create(KV);
    table.write(put(1, "old"));

    assertThatThrownBy(() -> commit(write(Operation.INSERT).begin(), rows(0, 3, "new")))
        .isInstanceOf(RefusedRowsException.class)
        .hasMessageContainingAll("db.t", "1 row has", "(k=1)", "upsert");
    assertThat(contents()).isEqualTo(rows(1, 2, "old"));
    assertThat(filesOnDisk()).isEqualTo(filesInUse());
  }

  @ParameterizedTest
  @EnumSource(Operation.class)
  void anUncoveredKeyIsRefusedReadablyByEveryOperation(Operation operation) {
    create(KV.toBuilder().rangeColumns("k").range(RangeSpec.between(0, 100)).build());

    assertThatThrownBy(
            () -> table.write(put(5, "a"), new Mutation(operation, row("k", 150, "v", "b"))))
        .hasMessageContainingAll("db.t", "(k=150)", "ADD RANGE PARTITION");
    assertThat(table.version()).isZero();
  }

  @Test
  void aSoleSpilledRunBecomesARowSetAndLeavesNothingElse() {
    create(KV);
    commit(write(Operation.INSERT).begin(), rows(0, 10, "old"));

    commit(write(Operation.INSERT_IGNORE).begin(), rows(0, 10, "ignored"));
    assertThat(filesOnDisk()).isEqualTo(filesInUse()).hasSize(1);
    commit(write(Operation.UPDATE_IGNORE).begin(), rows(5, 15, "new"));

    assertThat(contents().subList(0, 5)).isEqualTo(rows(0, 5, "old"));
    assertThat(contents().subList(5, contents().size())).isEqualTo(rows(5, 10, "new"));
    assertThat(filesOnDisk()).isEqualTo(filesInUse());
  }

  @Test
  void aDeleteReadsNoRangeThatItCoversWhole() {
    create(
        KV.toBuilder()
            .rangeColumns("k")
            .range(RangeSpec.between(0, 10))
            .range(RangeSpec.between(10, 20))
            .build());
    commit(write(Operation.INSERT).begin(), rows(0, 10, "unread"));
    stored.files().discard(filesInUse());
    commit(write(Operation.INSERT).begin(), rows(10, 20, "kept"));

    assertThat(table.delete(Filter.less("k", 12)).deleted()).isEqualTo(12);
    assertThat(contents()).isEqualTo(rows(12, 20, "kept"));
  }

  @Test
  void anErrorCountsAllRefusedRowsOfAllTasks() {
    create(KV);
    Write write = write(Operation.UPSERT).begin();
    List<List<Object>> keyless = Collections.nCopies(1500, Arrays.asList(null, "a"));

    assertThatThrownBy(
            () ->
                write.commit(
                    List.of(
                        TestTables.stage(write, 0, keyless), TestTables.stage(write, 1, keyless)),
                    TaskRunner.LOCAL))
        .hasMessageContainingAll("3000 rows have a null in the primary key", "(k=NULL)");
  }

  @Test
  void wrongTypesAndNamesAreNamed() {
    create(KV);

    assertThatThrownBy(() -> table.write(Mutation.upsert(row("k", "seven"))))
        .hasMessageContainingAll("db.t", "'k'", "'seven'", "whole number");
    assertThatThrownBy(() -> table.write(Mutation.upsert(row("k", 1, "vv", "a"))))
        .hasMessageContainingAll("db.t", "'vv'", "k, v");
    assertThatThrownBy(() -> table.write(Mutation.upsert(row("v", "a"))))
        .hasMessageContainingAll("db.t", "lacks the key column 'k'");
    assertThatThrownBy(() -> table.write(Mutation.upsert(row("k", 1, "K", 2))))
        .hasMessageContaining("twice");
  }

  @ParameterizedTest(name = "in one batch: {0}")
  @ValueSource(booleans = {true, false})
  void anAbsentColumnKeepsItsValueAndANullClearsIt(boolean oneBatch) {
    create(XY);
    List<Mutation> steps =
        List.of(
            Mutation.insert(row("k", 1, "v", "a", "w", "b")),
                Mutation.upsert(row("k", 1, "v", "c")),
            Mutation.insert(row("k", 2, "v", "a", "w", "b")),
                Mutation.upsert(row("k", 2, "w", null)));
    if (oneBatch) {
      table.write(steps);
    } else {
      steps.forEach(table::write);
    }
    List<List<Object>> expected = List.of(List.of(1, "c", "b"), Arrays.asList(2, "a", null));

    assertThat(contents()).isEqualTo(expected);
    table.compact();
    assertThat(contents()).isEqualTo(expected);
  }

  @Test
  void varcharCountsCodePointsAtAnyDepth() {
    ColumnType three = new ColumnType.Varchar(3);
    create(KV.toBuilder().column("s", three).column("list", new ColumnType.ArrayOf(three)).build());
    table.write(Mutation.insert(row("k", 1, "s", "aé😀", "list", List.of("éèê"))));

    assertThatThrownBy(() -> table.write(Mutation.insert(row("k", 2, "s", "abcd"))))
        .hasMessageContainingAll("too long", "'s' is VARCHAR(3)");
    assertThatThrownBy(
            () -> table.write(Mutation.insert(row("k", 2, "list", List.of("a", "abcd")))))
        .hasMessageContaining("'list'");
    assertThat(table.scan().count()).isOne();
  }

  @Test
  void keysAndCellsAreTakenUpToTheirLimitsAndNoFurther() {
    create(
        TableSpec.builder()
            .column("k", ColumnType.Scalar.STRING)
            .column("v", ColumnType.Scalar.STRING)
            .primaryKey("k")
            .build());
    String key = "k".repeat(Limits.KEY_BYTES);
    String cell = "v".repeat(Limits.CELL_BYTES);
    table.write(Mutation.insert(row("k", key, "v", cell)));

    assertThat(table.get(key).orElseThrow().get("v").equals(cell)).isTrue();
    assertThatThrownBy(() -> table.write(Mutation.insert(row("k", key + "k"))))
        .hasMessageContaining("more than 16384 bytes");
    assertThatThrownBy(() -> table.write(Mutation.insert(row("k", "a", "v", cell + "v"))))
        .hasMessageContaining("at most 16777216 bytes");
  }

  @Test
  void aNonUniqueKeyGetsIdsThatAreNeverGivenAgain() {
    create(KV.toBuilder().nonUniqueKey(true).build());
    table.write(Mutation.insert(row("k", 7, "v", "a")), Mutation.insert(row("k", 7, "v", "b")));
    long twoRows =
        table.write(Mutation.upsert(row("k", 7, "auto_incrementing_id", 2, "v", "c"))).version();
    table.write(Mutation.upsert(row("k", 1, "auto_incrementing_id", 50, "v", "d")));
    table.rollback(twoRows);
    table.write(Mutation.insert(row("k", 7, "v", "e")));

    assertThat(contents())
        .containsExactly(List.of(7, 1L, "a"), List.of(7, 2L, "c"), List.of(7, 51L, "e"));
    assertThatThrownBy(() -> table.write(Mutation.insert(row("k", 1, "auto_incrementing_id", 3))))
        .hasMessageContaining("its own auto_incrementing_id");
    assertThatThrownBy(() -> table.write(put(7, "f")))
        .hasMessageContaining("no auto_incrementing_id");
  }

  @Test
  void refusedRowsAreSetAsideWithTheirReasons() {
    create(KV.toBuilder().rangeColumns("k").range(RangeSpec.between(0, 100)).build());
    table.write(put(1, "old"));
    FileStore bad = warehouse.root().child("bad");

    WriteResult result =
        commit(
            write(Operation.INSERT).badRows(bad).begin(),
            List.of(List.of(1, "duplicate"), List.of(2, "fine"), List.of(150, "uncovered")));

    assertThat(result).isEqualTo(new WriteResult(2, 1, 0, 0, 0, 2));
    List<Column> columns =
        List.of(
            table.schema().column("v"),
            Column.of("_reason", ColumnType.Scalar.STRING).withId(HiddenColumns.ABSENT.id()));
    Map<Object, Object> reasons = new HashMap<>();
    for (FileStore.Entry file : bad.list("")) {
      try (ParquetFile parquet =
          ParquetFile.openUncached(new FileSlice(bad, file.name(), 0, file.bytes()))) {
        Batch batch = parquet.scan(columns, Condition.TRUE, new RoaringBitmap()).next();
        reasons.put(
            Values.get(batch.vector(0), ColumnType.Scalar.STRING, 0),
            Values.get(batch.vector(1), ColumnType.Scalar.STRING, 0));
      }
    }
    assertThat(reasons.get("duplicate").toString()).contains("already in the table");
    assertThat(reasons.get("uncovered").toString()).contains("no range partition covers");
  }

  @Test
  void aRepeatedEpochCommitsNothing() {
    create(KV);
    commit(write(Operation.INSERT).epoch("app", 3).begin(), rows(0, 2, "a"));

    assertThat(commit(write(Operation.INSERT).epoch("app", 3).begin(), rows(0, 2, "b")).version())
        .isOne();
    assertThat(contents()).isEqualTo(rows(0, 2, "a"));
    assertThat(filesOnDisk()).isEqualTo(filesInUse());
  }
}
