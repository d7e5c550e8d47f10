package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Setting;
import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns Kudu's metadata into a table's definition. */
final class KuduImport {
  private KuduImport() {}

  /** Its columns have Kudu's ids. */
  static TableSpec spec(KuduMetadata metadata) {
    checkNames(metadata);
    KuduMetadata.Partitions partitions = metadata.partitions();
    TableSpec.Builder spec =
        TableSpec.builder()
            .columns(columns(metadata))
            .primaryKey(
                metadata.columns().stream()
                    .filter(KuduMetadata.ColumnInfo::isKey)
                    .map(KuduMetadata.ColumnInfo::name)
                    .toList())
            .nonUniqueKey(
                metadata.columns().stream().anyMatch(KuduMetadata.ColumnInfo::isAutoIncrementing))
            .hashLevels(hash(partitions.hashPartitions()))
            .rangeColumns(partitions.rangePartitions().columnNames())
            .comment(metadata.tableComment())
            .owner(metadata.tableOwner());
    if (!partitions.rangePartitions().columnNames().isEmpty()) {
      spec.ranges(ranges(metadata));
    }
    if (metadata.numReplicas() > 0) {
      spec.property(Setting.REPLICAS.name(), Integer.toString(metadata.numReplicas()));
    }
    return spec.build();
  }

  private static void checkNames(KuduMetadata metadata) {
    Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (KuduMetadata.ColumnInfo column : metadata.columns()) {
      String twin = seen.put(column.name(), column.name());
      if (twin != null) {
        throw new InvalidInputException(
            "Columns '%s' and '%s' differ only in letter case, which Nyala ignores. Rename one in Kudu and take another backup."
                .formatted(twin, column.name()));
      }
    }
  }

  /** With Kudu's ids. */
  static List<Column> columns(KuduMetadata metadata) {
    return metadata.columns().stream()
        .map(column -> column(column).withId(metadata.idOf(column)))
        .toList();
  }

  static Column column(KuduMetadata.ColumnInfo column) {
    return Column.of(column.name(), KuduTypes.type(column))
        .withNullable(column.isNullable())
        .withDefault(KuduTypes.defaultOf(column))
        .withComment(column.comment())
        .withAttributes(KuduAttributes.of(column));
  }

  static List<RangeSpec> ranges(KuduMetadata metadata) {
    KuduMetadata.Partitions partitions = metadata.partitions();
    return Stream.concat(
            partitions.rangePartitions().bounds().stream().map(bounds -> range(metadata, bounds)),
            partitions.rangeAndHashPartitions().stream()
                .map(own -> range(metadata, own.bounds()).withHash(hash(own.hashPartitions()))))
        .toList();
  }

  private static RangeSpec range(KuduMetadata metadata, KuduMetadata.Bounds bounds) {
    return RangeSpec.of(
        new RangeBound(values(metadata, bounds.lowerBounds()), true),
        new RangeBound(values(metadata, bounds.upperBounds()), false));
  }

  private static List<Object> values(KuduMetadata metadata, List<KuduMetadata.BoundValue> bound) {
    return bound.stream()
        .map(
            value ->
                KuduTypes.parse(KuduTypes.type(named(metadata, value.columnName())), value.value()))
        .toList();
  }

  static List<Column> rangeColumns(KuduMetadata metadata) {
    return metadata.partitions().rangePartitions().columnNames().stream()
        .map(name -> named(metadata, name))
        .map(column -> column(column).withId(metadata.idOf(column)))
        .toList();
  }

  private static KuduMetadata.ColumnInfo named(KuduMetadata metadata, String name) {
    return metadata.columns().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "Backup %d is partitioned on '%s', which is not among its columns. Put back its intact metadata."
                        .formatted(metadata.toMs(), name)));
  }

  private static List<HashSpec> hash(List<KuduMetadata.Hash> levels) {
    return levels.stream()
        .map(level -> new HashSpec(level.columnNames(), level.numBuckets(), level.seed()))
        .toList();
  }
}
