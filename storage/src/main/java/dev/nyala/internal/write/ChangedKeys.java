package dev.nyala.internal.write;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.internal.vector.BytesVector;

/** Tells which of some ascending keys a change scan holds. Not thread-safe. */
final class ChangedKeys implements AutoCloseable {
  private final BatchReader changes;
  private final KeyCodec codec;
  private final BytesVector keys = new BytesVector(0);
  private int row;
  private boolean ended;

  /** The scan's columns are the key. */
  ChangedKeys(ChangeScan scan) {
    this.changes = scan.open();
    this.codec = new KeyCodec(scan.columns());
  }

  boolean contains(BytesVector wanted, int key) {
    for (; row < keys.size() || load(); row++) {
      int order = keys.compare(row, wanted, key);
      if (order >= 0) {
        return order == 0;
      }
    }
    return false;
  }

  private boolean load() {
    Batch batch = ended ? null : changes.next();
    keys.clear();
    row = 0;
    ended = batch == null;
    if (batch != null) {
      codec.encode(batch, keys);
    }
    return !ended;
  }

  @Override
  public void close() {
    changes.close();
  }
}
