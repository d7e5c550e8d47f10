package dev.nyala.internal.scan;

import dev.nyala.internal.vector.Batch;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in key order that can be scanned, or fetched by position. Not thread-safe. */
public interface SortedRows extends AutoCloseable {
  /** Batches that know their rows' positions. */
  interface Scan {
    /** As {@link BatchReader#next}. */
    @Nullable Batch next();

    /** The position of each row of the current batch. */
    int[] positions();
  }

  /** Appends rows to a batch. Positions ascend, within a call and across calls. */
  interface Lookup {
    void readRows(int[] positions, int from, int to, Batch into);
  }

  /** No key is below this one. */
  Bytes minKey();

  /** No key is above this one. */
  Bytes maxKey();

  Scan scan(List<Column> columns);

  Lookup lookup(List<Column> columns);

  /** Ends all scans and lookups. New ones may be started afterwards. */
  @Override
  void close();
}
