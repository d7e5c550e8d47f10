package dev.nyala.backup.kudu;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Point;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A chain as Kudu's metadata describes it. Columns are followed by id, and ranges by their tablets'
 * ids, because dropping a range writes no deletes.
 */
public final class KuduChain {
  private final List<Point> points;
  private final List<KuduMetadata> backups;

  public KuduChain(Chain chain) {
    this.points = chain.points();
    if (points.stream().anyMatch(point -> !point.has(KuduMetadata.FILE))) {
      // Part of it is Nyala's alone, so what is missing is a manifest.
      points.forEach(Point::manifest);
    }
    this.backups = points.stream().map(Point::kuduMetadata).toList();
  }

  List<KuduMetadata> backups() {
    return backups;
  }

  KuduMetadata last() {
    return backups.get(backups.size() - 1);
  }

  /** The definition at the last backup. */
  public TableSpec spec() {
    TableSpec spec = KuduImport.spec(last());
    return spec.toBuilder()
        .columns(
            spec.columns().stream()
                .map(column -> column.withInitialDefault(firstDefault(column.id())))
                .toList())
        .build();
  }

  /** What older rows read in an added column: its default in the first backup that shows it. */
  @Nullable Object firstDefault(int columnId) {
    return KuduTypes.defaultOf(
        backups.stream()
            .flatMap(backup -> backup.column(columnId).stream())
            .findFirst()
            .orElseThrow());
  }

  /** The files of the backups from that place on, oldest first, to be read as these columns. */
  public List<KuduFile> files(List<Column> columns, int from) {
    List<KuduFile> files = new ArrayList<>();
    for (int i = from; i < points.size(); i++) {
      files.addAll(KuduFile.of(points.get(i), backups.get(i), columns, survivors(i)));
    }
    return files;
  }

  /** Which ranges of a backup the last backup still has. */
  Survivors survivors(int index) {
    NavigableMap<Bytes, Boolean> ranges = new TreeMap<>();
    backups
        .get(index)
        .tablets()
        .forEach(
            (id, tablet) ->
                ranges.merge(
                    lowerBound(tablet), last().tablets().containsKey(id), Boolean::logicalAnd));
    return new Survivors(KuduImport.rangeColumns(backups.get(index)), ranges);
  }

  private static Bytes lowerBound(KuduMetadata.TabletInfo tablet) {
    byte[] key = tablet.partitionKeyStart();
    // Before Kudu 1.17, a key with no lower bound also lost its trailing zero buckets.
    int hashBytes = Math.min(key.length, Integer.BYTES * tablet.hashBuckets().size());
    return Bytes.of(key, hashBytes, key.length - hashBytes);
  }
}
