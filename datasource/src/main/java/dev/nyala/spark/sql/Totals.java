package dev.nyala.spark.sql;

import dev.nyala.internal.table.Tablet;
import java.util.Collection;

/** The live rows of some tablets, and the data files that hold them. */
public record Totals(long rows, long files, long bytes) {
  public static Totals of(Collection<Tablet> tablets) {
    return new Totals(
        tablets.stream().mapToLong(Tablet::liveRows).sum(),
        tablets.stream().mapToLong(tablet -> tablet.rowSets().size()).sum(),
        tablets.stream().mapToLong(Tablet::bytes).sum());
  }
}
