package dev.nyala.internal.table;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Mutation;
import dev.nyala.client.TableFixture;
import dev.nyala.internal.repartition.Repartition;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RollbackTest extends TableFixture {
  @Test
  void changesCanBeReadAcrossTheReturnOfAColumnThatWasWidenedAndDropped() {
    create(KV.toBuilder().column("n", ColumnType.Scalar.INT).build());
    table.alter(new Alteration.WidenColumn("n", ColumnType.Scalar.BIGINT));
    table.write(Mutation.insert(row("k", 1, "v", "a", "n", 1L << 40)));
    long dropped = table.alter(new Alteration.DropColumn("n"));

    long back = table.rollback(0);

    assertThat(table.changes(dropped, back).map(change -> change.row().values()))
        .containsExactly(Arrays.asList(1, "a", null));
  }

  @Test
  void itKeepsPinsEpochsAndColumnIds() {
    create(KV);
    table.alter(new Alteration.AddColumn(Column.of("first", ColumnType.Scalar.INT)));
    commit(write(Operation.INSERT).epoch("stream", 4).begin(), List.of(List.of(1, "a", 5)));
    table.pin("kept", 2);

    table.rollback(0);
    table.alter(new Alteration.AddColumn(Column.of("second", ColumnType.Scalar.INT)));

    assertThat(stored.latest().epoch("stream")).contains(4L);
    assertThat(table.pins()).hasSize(1);
    assertThat(table.schema().column("second").id()).isEqualTo(3);
  }

  @Test
  void idsAreNotGivenAgainAfterARollbackAcrossASplit() {
    create(KV.toBuilder().nonUniqueKey(true).rangeColumns("k").build());
    long unsplit = table.write(Mutation.insert(row("k", 1))).version();
    Repartition.split(stored, List.of(List.of(10)), TaskRunner.LOCAL);
    table.write(Mutation.insert(row("k", 1)));

    table.rollback(unsplit);
    table.write(Mutation.insert(row("k", 1)));

    assertThat(contents()).extracting(row -> row.get(1)).containsExactly(1L, 3L);
  }

  @Test
  void aTimeReadsTheVersionThatWasLatestThen() {
    create(KV);
    Instant created = clock.instant();
    clock.advance(Duration.ofMinutes(1));
    table.write(put(1, "a"));

    assertThat(table.scan().asOf(created.plusSeconds(59)).count()).isZero();
    assertThat(table.scan().asOf(created.plusSeconds(60)).count()).isOne();
    assertThatThrownBy(() -> table.scan().asOf(created.minusSeconds(1)).count())
        .hasMessageContaining("did not exist");
  }
}
