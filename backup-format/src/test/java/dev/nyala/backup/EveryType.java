package dev.nyala.backup;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.Map;

/**
 * A table with awkward values of every type. The backups in test-data/backup-v1 are of this table.
 */
final class EveryType {
  private static final Bytes LOW = Bytes.of(new byte[] {0});
  private static final Bytes HIGH = Bytes.of(new byte[] {-1, 0, -1});

  private EveryType() {}

  private static List<Column> values() {
    return List.of(
        column("flag", ColumnType.Scalar.BOOLEAN, true),
        column("tiny", ColumnType.Scalar.TINYINT, -128),
        column("small", ColumnType.Scalar.SMALLINT, 32767),
        column("whole", ColumnType.Scalar.INT, -1),
        column("big", ColumnType.Scalar.BIGINT, Long.MIN_VALUE),
        column("single", ColumnType.Scalar.FLOAT, Float.NaN),
        column("real", ColumnType.Scalar.DOUBLE, -0.0),
        column("money", new ColumnType.Decimal(38, 10), "-0.0000000001"),
        column("code", new ColumnType.Varchar(3), "é😀"),
        column("text", ColumnType.Scalar.STRING, ""),
        column("blob", ColumnType.Scalar.BINARY, HIGH),
        column("gap", ColumnType.Scalar.DATE, "1582-10-10"),
        column("moment", ColumnType.Scalar.TIMESTAMP, "0001-01-01 00:00:00.000001"),
        column("wall", ColumnType.Scalar.TIMESTAMP_NTZ, "2024-03-10 02:30:00"),
        column("list", new ColumnType.ArrayOf(ColumnType.Scalar.INT), Site.row(1, null)),
        column(
            "map",
            new ColumnType.MapOf(ColumnType.Scalar.STRING, ColumnType.Scalar.DATE),
            Map.of("a", "0001-01-01")),
        column(
            "pair",
            new ColumnType.StructOf(List.of(new ColumnType.Field("x", ColumnType.Scalar.BINARY))),
            List.of(LOW)));
  }

  private static Column column(String name, ColumnType type, Object value) {
    return Column.of(name, type).withDefault(value).withComment("a " + type);
  }

  static StoredTable create(Site site, String name) {
    TableSpec.Builder spec =
        TableSpec.builder()
            .columns(values())
            .column("id", ColumnType.Scalar.BINARY)
            .column("day", ColumnType.Scalar.DATE)
            .primaryKey("id", "day")
            .hash(new HashSpec(List.of("day"), 2, 7))
            .rangeColumns("id", "day")
            .range(
                RangeSpec.of(
                    RangeBound.inclusive(LOW, "0001-01-01"),
                    RangeBound.exclusive(HIGH, "1582-10-10")))
            .range(RangeSpec.of(RangeBound.inclusive(HIGH, "1582-10-10"), RangeBound.UNBOUNDED))
            .comment("größe")
            .owner("shop")
            .property("history_retention", "3 days");
    StoredTable table = site.create(name, spec);
    Site.write(
        table,
        Operation.INSERT,
        List.of("id", "day"),
        List.of(
            Site.row(LOW, "0001-01-01"),
            Site.row(LOW, "9999-12-31"),
            Site.row(HIGH, "1582-10-10")));
    return table;
  }

  static void change(StoredTable table) {
    table.alter(
        List.of(
            new Alteration.WidenColumn("whole", ColumnType.Scalar.BIGINT),
            new Alteration.RenameColumn("text", "words"),
            new Alteration.AddColumn(column("added", ColumnType.Scalar.INT, 1)),
            new Alteration.SetDefault("added", 2),
            new Alteration.SetImmutable("flag", true)));
    Site.write(table, Operation.DELETE, List.of("id", "day"), List.of(Site.row(LOW, "9999-12-31")));
    Site.write(
        table,
        Operation.UPDATE,
        List.of("id", "day", "whole", "list"),
        List.of(Site.row(HIGH, "1582-10-10", Long.MAX_VALUE, null)));
  }
}
