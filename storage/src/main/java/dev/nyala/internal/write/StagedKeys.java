package dev.nyala.internal.write;

import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.scan.KeyMerge;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a tablet's staged rows a chunk of keys at a time, without their values. Not thread-safe.
 */
final class StagedKeys implements AutoCloseable {
  private static final int CHUNK_KEYS = 4096;
  private static final int CHUNK_ENTRIES = 1 << 16;
  private static final int CHUNK_BYTES = 4 << 20;

  /** The chunk's distinct keys in order. Key k has the entries from start(k) up to start(k + 1). */
  final BytesVector keys = new BytesVector(0);

  private final List<Source> sources;
  private final List<Fields.Finder> finders;
  private final KeyMerge merge;
  private final int keySize;
  private final boolean hasIds;
  private final boolean hasHidden;
  private KeyMerge.@Nullable Cursor cursor;
  private int[] starts = new int[2];
  private int[] sourceOf = new int[1];
  private int[] positionOf = new int[1];
  private Operation[] operationOf = new Operation[1];
  private Fields[] fieldsOf = new Fields[1];
  private boolean[] needsId = new boolean[1];

  StagedKeys(TableFiles files, Schema schema, List<Source> sources, List<Fields.Finder> finders) {
    List<Column> key = schema.keyColumns();
    this.sources = sources;
    this.finders = finders;
    this.keySize = key.size();
    this.hasIds = schema.autoIncrementing();
    this.hasHidden = sources.stream().anyMatch(source -> !source.format().hidden().isEmpty());
    List<Column> columns =
        hasHidden
            ? Columns.union(key, List.of(HiddenColumns.OPERATION, HiddenColumns.ABSENT))
            : key;
    this.merge =
        new KeyMerge(sources.stream().map(source -> source.open(files)).toList(), columns, key);
  }

  /** Loads the next chunk, and returns whether it has any keys. */
  boolean next() {
    KeyMerge.Cursor at = keys.size() == 0 ? merge.next() : cursor;
    keys.clear();
    int entry = 0;
    for (; at != null; at = merge.next(), entry++) {
      int key = keys.size();
      boolean pending =
          hasIds
              && ((LongVector) at.batch().vector(keySize - 1)).get(at.row())
                  == RowFormat.PENDING_ID;
      // Rows that await ids only look like one key, so a chunk may end among them.
      if (pending && entry >= CHUNK_ENTRIES) {
        break;
      }
      if (key == 0 || keys.compare(key - 1, at.keys(), at.row()) != 0) {
        if (key == CHUNK_KEYS || keys.byteSize() > CHUNK_BYTES) {
          break;
        }
        keys.add(at.keys().data(), at.keys().start(at.row()), at.keys().length(at.row()));
        starts = key + 2 > starts.length ? Arrays.copyOf(starts, 2 * starts.length) : starts;
        starts[key] = entry;
      }
      put(entry, at, pending);
    }
    starts[keys.size()] = entry;
    cursor = at;
    return keys.size() > 0;
  }

  private void put(int entry, KeyMerge.Cursor at, boolean pending) {
    if (entry == sourceOf.length) {
      sourceOf = Arrays.copyOf(sourceOf, 2 * entry);
      positionOf = Arrays.copyOf(positionOf, 2 * entry);
      operationOf = Arrays.copyOf(operationOf, 2 * entry);
      fieldsOf = Arrays.copyOf(fieldsOf, 2 * entry);
      needsId = Arrays.copyOf(needsId, 2 * entry);
    }
    Operation fixed = sources.get(at.source()).format().operation();
    Fields.Finder finder = finders.get(at.source());
    sourceOf[entry] = at.source();
    positionOf[entry] = at.position();
    operationOf[entry] =
        fixed != null ? fixed : RowFormat.operationAt(at.batch().vector(keySize), at.row());
    fieldsOf[entry] =
        hasHidden
            ? finder.of((BytesVector) at.batch().vector(keySize + 1), at.row())
            : finder.all();
    needsId[entry] = pending;
  }

  int start(int key) {
    return starts[key];
  }

  int source(int entry) {
    return sourceOf[entry];
  }

  int position(int entry) {
    return positionOf[entry];
  }

  Operation operation(int entry) {
    return operationOf[entry];
  }

  Fields fields(int entry) {
    return fieldsOf[entry];
  }

  boolean needsId(int entry) {
    return needsId[entry];
  }

  @Override
  public void close() {
    merge.close();
  }
}
