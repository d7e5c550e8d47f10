package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Partitioning;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.scan.Columns;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Describes one of Nyala's backups as Kudu's backup job would. */
public final class KuduExport {
  private static final int KUDU_DEFAULT_REPLICAS = 3;

  private final Manifest manifest;
  private final TableDefinition definition;
  private final Schema schema;

  private KuduExport(Manifest manifest) {
    this.manifest = manifest;
    this.definition = manifest.shape().definition();
    this.schema = manifest.schema();
  }

  /** For a backup that has no {@link KuduObstacles}. */
  public static KuduMetadata of(Manifest manifest) {
    return new KuduExport(manifest).metadata();
  }

  private KuduMetadata metadata() {
    return new KuduMetadata(
        KuduMetadata.VERSION,
        manifest.fromMs(),
        manifest.toMs(),
        KuduMetadata.PARQUET,
        manifest.tableName(),
        manifest.tableId(),
        definition.replicas() > 0 ? definition.replicas() : KUDU_DEFAULT_REPLICAS,
        // Kudu wants the key first, and its restore finds a file's columns by name.
        Columns.union(schema.keyColumns(), schema.columns()).stream().map(this::column).toList(),
        schema.columns().stream()
            .collect(
                Collectors.toMap(Column::name, Column::id, (first, second) -> first, TreeMap::new)),
        partitions(),
        tablets(),
        definition.owner(),
        definition.comment());
  }

  private KuduMetadata.ColumnInfo column(Column column) {
    Object defaultValue = column.defaultValue();
    return new KuduMetadata.ColumnInfo(
        column.name(),
        KuduTypes.name(column.type()).orElseThrow(),
        KuduTypes.attributes(column.type()),
        schema.isKey(column),
        column.nullable(),
        defaultValue == null ? null : KuduTypes.format(defaultValue),
        KuduAttributes.encoding(column),
        KuduAttributes.compression(column),
        KuduAttributes.blockSize(column),
        column.comment(),
        schema.autoIncrementing() && column.name().equalsIgnoreCase(Schema.AUTO_INCREMENTING_ID));
  }

  private KuduMetadata.Partitions partitions() {
    List<KuduMetadata.Bounds> plain = new ArrayList<>();
    List<KuduMetadata.HashedRange> ownHash = new ArrayList<>();
    for (Layout.Entry entry : manifest.shape().layout().entries()) {
      RangeSpec range = new Partitioning(definition).toSpec(entry.range());
      KuduMetadata.Bounds bounds =
          new KuduMetadata.Bounds(bound(range.lower()), bound(range.upper()));
      if (range.hash().isEmpty()) {
        plain.add(bounds);
      } else {
        ownHash.add(new KuduMetadata.HashedRange(bounds, hash(range.hash())));
      }
    }
    List<String> rangeColumns = definition.rangeColumns().stream().map(Column::name).toList();
    return new KuduMetadata.Partitions(
        hash(definition.hash().stream().map(level -> level.toSpec(schema)).toList()),
        new KuduMetadata.RangeColumns(rangeColumns, plain),
        ownHash);
  }

  private List<KuduMetadata.BoundValue> bound(RangeBound bound) {
    List<Column> columns = definition.rangeColumns();
    List<Object> values = bound.values();
    return IntStream.range(0, values.size())
        .mapToObj(
            i ->
                new KuduMetadata.BoundValue(columns.get(i).name(), KuduTypes.format(values.get(i))))
        .toList();
  }

  private static List<KuduMetadata.Hash> hash(List<HashSpec> levels) {
    return levels.stream()
        .map(level -> new KuduMetadata.Hash(level.columns(), level.buckets(), level.seed()))
        .toList();
  }

  private Map<String, KuduMetadata.TabletInfo> tablets() {
    Map<String, KuduMetadata.TabletInfo> tablets = new LinkedHashMap<>();
    for (Layout.Entry entry : manifest.shape().layout().entries()) {
      Range range = entry.range();
      for (int bucket = 0; bucket < range.tabletCount(); bucket++) {
        List<Integer> buckets = range.buckets(bucket);
        String id =
            HexFormat.of().toHexDigits(entry.id()) + HexFormat.of().toHexDigits((long) bucket);
        tablets.put(
            id,
            new KuduMetadata.TabletInfo(
                partitionKey(buckets, range.lower()), end(buckets, range.upper()), buckets));
      }
    }
    return tablets;
  }

  /** Kudu's restore needs a tablet's true end to tell the rows of a dropped range from its own. */
  private static byte[] end(List<Integer> buckets, Bytes upper) {
    List<Integer> last = new ArrayList<>(buckets);
    if (upper.isEmpty() && !last.isEmpty()) {
      last.set(last.size() - 1, last.get(last.size() - 1) + 1);
    }
    return partitionKey(last, upper);
  }

  private static byte[] partitionKey(List<Integer> buckets, Bytes bound) {
    ByteBuffer key = ByteBuffer.allocate(Integer.BYTES * buckets.size() + bound.length());
    buckets.forEach(key::putInt);
    return key.put(bound.toArray()).array();
  }
}
