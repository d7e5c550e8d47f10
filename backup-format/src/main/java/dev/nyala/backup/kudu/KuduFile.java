package dev.nyala.backup.kudu;

import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.RowAction;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A data file of a Kudu backup, and how to read it as the columns of a later one. */
public final class KuduFile implements Serializable {
  private static final long serialVersionUID = 1L;

  final FileSlice slice;
  final List<Column> columns;

  /** The file's name for each column that it has, by id. */
  final Map<Integer, String> storedNames;

  final Survivors survivors;

  private KuduFile(
      FileSlice slice,
      List<Column> columns,
      Map<Integer, String> storedNames,
      Survivors survivors) {
    this.slice = slice;
    this.columns = columns;
    this.storedNames = storedNames;
    this.survivors = survivors;
  }

  /** The files of a backup, to be read with its own columns and all its rows. */
  public static List<KuduFile> of(Point point) {
    KuduMetadata metadata = point.kuduMetadata();
    return of(point, metadata, KuduImport.columns(metadata), Survivors.ALL);
  }

  static List<KuduFile> of(
      Point point, KuduMetadata metadata, List<Column> columns, Survivors survivors) {
    Map<Integer, String> names = new HashMap<>();
    metadata.columnIds().forEach((name, id) -> names.put(id, name));
    if (!metadata.isFull()) {
      names.put(
          RowAction.column(columns).id(),
          RowAction.name(List.copyOf(metadata.columnIds().keySet())));
    }
    return point.dataFiles().stream()
        .map(
            name -> new FileSlice(point.directory(), name, 0, point.sizes().getOrDefault(name, 0L)))
        .map(slice -> new KuduFile(slice, RowAction.appendedTo(columns), names, survivors))
        .toList();
  }

  /** Reads the rows of ranges that still exist. The last column is the {@link RowAction}. */
  public BatchReader open() {
    return new KuduFileReader(this);
  }
}
