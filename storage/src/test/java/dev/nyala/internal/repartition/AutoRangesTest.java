package dev.nyala.internal.repartition;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.client.TestTables.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.client.Mutation;
import dev.nyala.client.TableFixture;
import dev.nyala.client.TestTables;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AutoRangesTest extends TableFixture {
  private void createBy(ColumnType type, String every, String... properties) {
    TableSpec.Builder spec =
        TableSpec.builder()
            .column("k", type)
            .primaryKey("k")
            .rangeColumns("k")
            .property("range_every", every);
    row((Object[]) properties).forEach((name, value) -> spec.property(name, (String) value));
    create(spec.build());
  }

  private List<String> rangesAfter(Object... keys) {
    table.write(Arrays.stream(keys).map(key -> Mutation.upsert(row("k", key))).toList());
    Snapshot latest = stored.latest();
    return latest.layout().entries().stream()
        .map(entry -> RangeText.sql(latest.definition(), entry.range()))
        .toList();
  }

  @Test
  void numbersFallIntoStepsThatAreOpenAtTheTypesEnds() {
    createBy(ColumnType.Scalar.TINYINT, "50 start 5");

    assertThat(rangesAfter(-128, -1, 5, 54, 127))
        .containsExactly("VALUES < -95", "-45 <= VALUES < 5", "5 <= VALUES < 55", "105 <= VALUES");
  }

  @Test
  void theyGiveWayToRangesAddedByHand() {
    createBy(ColumnType.Scalar.INT, "100");
    table.alter(new Alteration.AddRange(RangeSpec.between(40, 60), false));

    assertThat(rangesAfter(1, 50, 99))
        .containsExactly("0 <= VALUES < 40", "40 <= VALUES < 60", "60 <= VALUES < 100");
  }

  @Test
  void daysFollowTheTablesTimeZoneAcrossAClockChange() {
    createBy(
        ColumnType.Scalar.TIMESTAMP,
        "INTERVAL 1 DAY",
        "partition_time_zone",
        "america/los_angeles");

    assertThat(rangesAfter("2024-03-10T20:00:00Z"))
        .containsExactly(
            "TIMESTAMP '2024-03-10 08:00:00Z' <= VALUES < TIMESTAMP '2024-03-11 07:00:00Z'");
  }

  @Test
  void monthsWorkBefore1970() {
    createBy(ColumnType.Scalar.DATE, "3 months");

    assertThat(rangesAfter("1969-12-31", "2024/2/29"))
        .containsExactly(
            "DATE '1969-10-01' <= VALUES < DATE '1970-01-01'",
            "DATE '2024-01-01' <= VALUES < DATE '2024-04-01'");
  }

  @Test
  void everyValueGetsItsOwnRange() {
    createBy(ColumnType.Scalar.STRING, "VALUE");

    assertThat(rangesAfter("", "de", "de'x", "fr"))
        .containsExactly("VALUES < '\\u0000'", "VALUE = 'de'", "VALUE = 'de\\'x'", "VALUE = 'fr'");
  }

  @Test
  void twoWritersShareTheRangeThatBothNeed() {
    create(KV.toBuilder().rangeColumns("k").hash(2, "k").property("range_every", "100").build());

    commit(
        write(Operation.INSERT).during(once(() -> rival().write(put(50, "a")))).begin(),
        rows(0, 50, "a"));

    assertThat(stored.latest().layout().entries()).hasSize(1);
    assertThat(contents()).isEqualTo(rows(0, 51, "a"));
  }

  @Test
  void aRangeAddedByHandMeanwhileCutsTheAutomaticOne() {
    create(KV.toBuilder().rangeColumns("k").property("range_every", "100").build());

    commit(
        write(Operation.INSERT)
            .during(
                once(
                    () -> rival().alter(new Alteration.AddRange(RangeSpec.between(10, 20), false))))
            .begin(),
        rows(0, 50, "a"));

    assertThat(rangesAfter())
        .containsExactly("0 <= VALUES < 10", "10 <= VALUES < 20", "20 <= VALUES < 100");
    assertThat(contents()).isEqualTo(rows(0, 50, "a"));
  }

  @Test
  void aWriteThatNeedsTooManyRangesMakesNone() {
    createBy(ColumnType.Scalar.INT, "VALUE", "max_new_ranges", "3");
    Write write = write(Operation.INSERT).begin();
    List<Staged> staged =
        List.of(
            TestTables.stage(write, 0, List.of(List.of(1), List.of(2))),
            TestTables.stage(write, 1, List.of(List.of(3), List.of(4))));

    assertThatThrownBy(() -> write.commit(staged, TaskRunner.LOCAL))
        .hasMessageContainingAll("more than 3 new ranges", "'k'", "max_new_ranges");
    assertThatThrownBy(() -> rangesAfter(1, 2, 3, 4))
        .hasMessageContaining("more than 3 new ranges");
    assertThat(table.version()).isZero();
  }

  @Test
  void retentionDropsOldRangesAndALateRowDoesNotBringOneBack() {
    createBy(ColumnType.Scalar.DATE, "1 day", "range_retention", "2 days");
    rangesAfter("2025-12-30", "2025-12-31");
    clock.advance(Duration.ofDays(1));
    assertThatThrownBy(() -> rangesAfter("2025-12-30")).hasMessageContaining("range_retention");

    assertThat(rangesAfter("2026-01-02"))
        .containsExactly("VALUE = DATE '2025-12-31'", "VALUE = DATE '2026-01-02'");
    assertThatThrownBy(() -> rangesAfter("2025-12-30"))
        .hasMessageContainingAll("range_retention", "2025-12-30");
    assertThat(table.write(new Mutation(Operation.DELETE_IGNORE, row("k", "2025-12-30"))).skipped())
        .isOne();

    table.alter(new Alteration.SetProperty("range_retention_suspended", "true"));
    clock.advance(Duration.ofDays(30));
    assertThat(rangesAfter("2025-12-30")).hasSize(3);
  }
}
