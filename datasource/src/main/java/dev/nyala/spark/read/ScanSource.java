package dev.nyala.spark.read;

import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.scan.ScanPlan;
import dev.nyala.internal.scan.TabletScan;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Schema;
import dev.nyala.spark.convert.SparkTypes;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A table at the version that a query reads.
 *
 * @param shown its columns as Spark knows them, which may be from an earlier version
 * @param zones the time zones in which the query may have been written
 */
public record ScanSource(
    StoredTable table, Snapshot snapshot, List<Column> shown, List<ZoneId> zones) {
  /** The metadata column that names a row's tablet. */
  public static final Column TABLET =
      HiddenColumns.constant(
          Column.of("_tablet", ColumnType.Scalar.STRING).withNullable(false), "");

  /** The version's columns that are still as Spark knows them, under the names that it uses. */
  Schema schema() {
    List<Column> unchanged = shown.stream().flatMap(column -> current(column).stream()).toList();
    return new Schema(unchanged, List.of(), false);
  }

  private Optional<Column> current(Column known) {
    return snapshot
        .schema()
        .find(known.name())
        .filter(
            now ->
                SparkTypes.inRows(now.type()).equals(SparkTypes.inRows(known.type()))
                    && (known.nullable() || !now.nullable()))
        .map(now -> now.withName(known.name()).withNullable(known.nullable()));
  }

  /** The column that Spark asks for by name. */
  Column column(String name) {
    Optional<Column> known =
        shown.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
    if (known.isEmpty() && name.equalsIgnoreCase(TABLET.name())) {
      return TABLET;
    }
    return known
        .flatMap(this::current)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "Column '%s' of table '%s' was dropped, renamed or given another type after this DataFrame or view was made. Make it again."
                        .formatted(name, table.name())));
  }

  /** Plans a scan whose columns may include {@link #TABLET}. */
  ScanPlan plan(List<Column> columns, Filter filter) {
    ScanPlan plan = ScanPlan.of(table, snapshot, columns, filter);
    if (!columns.contains(TABLET)) {
      return plan;
    }
    return new ScanPlan(
        plan.scans().stream().map(ScanSource::namingTablet).toList(),
        plan.tabletsTotal(),
        plan.isKeyLookup());
  }

  private static TabletScan namingTablet(TabletScan scan) {
    List<Column> columns =
        scan.columns().stream()
            .map(
                column ->
                    column.equals(TABLET)
                        ? TABLET.withInitialDefault(scan.tablet().toString())
                        : column)
            .toList();
    return new TabletScan(
        scan.files(), scan.tablet(), scan.pieces(), columns, scan.keyColumns(), scan.condition());
  }
}
