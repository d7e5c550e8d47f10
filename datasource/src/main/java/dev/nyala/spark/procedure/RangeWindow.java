package dev.nyala.spark.procedure;

import dev.nyala.error.WriteConflictException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.spark.sql.Result;
import dev.nyala.spark.sql.Totals;
import java.util.List;

/**
 * Neighbouring ranges of a table, as they were at one version.
 *
 * @param ranges in order
 */
record RangeWindow(Snapshot snapshot, List<Layout.Entry> ranges) {
  /** The ranges that lie wholly between two bounds, either of which may be empty. */
  static RangeWindow between(Snapshot snapshot, List<Object> from, List<Object> before) {
    Range window =
        new Partitioning(snapshot.definition())
            .range(RangeSpec.of(new RangeBound(from, true), new RangeBound(before, false)));
    return new RangeWindow(
        snapshot,
        snapshot.layout().overlapping(window.lower(), window.upper()).stream()
            .filter(entry -> window.encloses(entry.range()))
            .toList());
  }

  RangeSpec spec(Layout.Entry entry) {
    return new Partitioning(snapshot.definition()).toSpec(entry.range());
  }

  Result report() {
    Result result = new Result().text("range").numbers("rows");
    for (Layout.Entry entry : ranges) {
      result.row(
          RangeText.sql(snapshot.definition(), entry.range()),
          Totals.of(snapshot.tablets(entry.id())).rows());
    }
    return result;
  }

  /** Fails if what was read from these ranges may no longer be what they hold. */
  void checkUnchanged(StoredTable table, Snapshot now) {
    boolean unchanged =
        now.schema().equals(snapshot.schema())
            && ranges.stream()
                .allMatch(
                    entry ->
                        now.layout().find(entry.id()).isPresent()
                            && List.copyOf(now.tablets(entry.id()))
                                .equals(List.copyOf(snapshot.tablets(entry.id()))));
    if (!unchanged) {
      throw new WriteConflictException(
          "The ranges of table '%s' changed while they were being exported, so none was dropped. Call drop_ranges again."
              .formatted(table.name()));
    }
  }

  /** Drops the ranges in one commit, if they are as they were. */
  void dropUnchanged(StoredTable table) {
    table.commit(
        "drop ranges",
        edit -> {
          checkUnchanged(table, edit.base());
          edit.setShape(edit.base().shape().alter(drops()));
          return !ranges.isEmpty();
        });
  }

  List<Alteration> drops() {
    return ranges.stream()
        .<Alteration>map(entry -> new Alteration.DropRange(spec(entry), true))
        .toList();
  }
}
